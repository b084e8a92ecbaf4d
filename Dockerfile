FROM python:3.13-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
ENV UV_PROJECT_ENVIRONMENT=/opt/chromatell UV_NO_CACHE=1
COPY . .
# Without what only training and reports need.
RUN uv sync --frozen --no-dev --extra postgres --no-editable \
    --no-install-package scikit-learn --no-install-package matplotlib --no-install-package fonttools \
  && find "$UV_PROJECT_ENVIRONMENT" -type d -name tests -prune -exec rm -r {} +

FROM python:3.13-slim
RUN useradd --uid 10001 --create-home chromatell && install --directory --owner chromatell /cache
COPY --from=build /opt/chromatell /opt/chromatell
ENV PATH=/opt/chromatell/bin:$PATH XDG_CACHE_HOME=/cache CHROMATELL_HOST=0.0.0.0
USER 10001
WORKDIR /home/chromatell
EXPOSE 8350
ENTRYPOINT ["chromatell"]
CMD ["serve"]
