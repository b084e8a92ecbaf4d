"""What a flagged image's metadata says of AI."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("flagged_images", sa.Column("provenance", sa.JSON()))
