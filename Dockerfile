FROM python:3.13-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
ENV UV_PROJECT_ENVIRONMENT=/opt/chromatell UV_NO_CACHE=1
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --extra postgres --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --extra postgres --no-editable

FROM python:3.13-slim
RUN useradd --uid 10001 --create-home chromatell && install --directory --owner chromatell /cache
COPY --from=build /opt/chromatell /opt/chromatell
ENV PATH=/opt/chromatell/bin:$PATH XDG_CACHE_HOME=/cache CHROMATELL_HOST=0.0.0.0
USER 10001
WORKDIR /home/chromatell
EXPOSE 8350
ENTRYPOINT ["chromatell"]
CMD ["serve"]
