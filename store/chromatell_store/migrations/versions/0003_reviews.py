"""Reviews, reports, sightings, the audit log, roles and limits. Flagged images are carried over."""

import sqlalchemy as sa
from alembic import op

from chromatell_store.urls import host_of, public_url

revision = "0003"
down_revision = "0002"

_SEARCHABLE = sa.String().with_variant(sa.String(collation="C"), "postgresql")


def upgrade() -> None:
    _make_tables()
    _carry_images_over()
    op.drop_table("flagged_images")
    op.execute("UPDATE api_keys SET origin = 'settings' WHERE name = 'CHROMATELL_API_KEY'")


def _carry_images_over() -> None:
    """They get their perceptual hashes and wavelet pictures when a worker next fetches them."""
    op.execute(
        """INSERT INTO images (sha256, verdict, score, model, evidence, provenance, has_preview, group_id,
            seen, first_seen, last_seen, revision, skipped, reported, doubted_by)
        SELECT sha256, verdict, score, model, evidence, provenance, preview IS NOT NULL, 0,
            1, first_seen, last_seen, 0, false, false, 0 FROM flagged_images"""
    )
    op.execute("UPDATE images SET group_id = id")
    for kind in ("thumbnail", "preview"):
        op.execute(
            f"""INSERT INTO pictures (image_id, kind, format, data) SELECT id, '{kind}', 'webp', preview
            FROM images JOIN flagged_images USING (sha256) WHERE preview IS NOT NULL"""
        )
    connection = op.get_bind()
    fetched = "SELECT id, url FROM images JOIN flagged_images USING (sha256) WHERE url IS NOT NULL"
    for image_id, url in connection.execute(sa.text(fetched)).all():
        place = {"id": image_id, "url": public_url(url), "host": host_of(public_url(url))}
        connection.execute(sa.text("UPDATE images SET host = :host WHERE id = :id"), place)
        connection.execute(
            sa.text("""INSERT INTO places (image_id, url, seen, last_seen)
            SELECT id, :url, 1, last_seen FROM images WHERE id = :id"""),
            place,
        )
    for host in ("''", "host"):
        op.execute(
            f"""INSERT INTO listings (image_id, host, tab, rank, group_id, verdict, score, first_seen)
            SELECT id, {host}, 'waiting', 1, id, verdict, score, first_seen FROM images
            WHERE {host} IS NOT NULL"""
        )


def _make_tables() -> None:
    op.create_table(
        "deliveries",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("sha256", sa.String(), nullable=False),
        sa.Column("body", sa.String(), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.Column("due", sa.DateTime(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("problem", sa.String()),
        sa.PrimaryKeyConstraint("id", name="pk_deliveries"),
    )
    op.create_index("ix_deliveries_due", "deliveries", ["due"])
    op.create_index("ix_deliveries_sha256", "deliveries", ["sha256"])
    op.create_table(
        "images",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("sha256", _SEARCHABLE, nullable=False),
        sa.Column("verdict", sa.String(length=16), nullable=False),
        sa.Column("score", sa.Double()),
        sa.Column("model", sa.String(), nullable=False),
        sa.Column("evidence", sa.JSON(), nullable=False),
        sa.Column("provenance", sa.JSON(none_as_null=True)),
        sa.Column("yardstick", sa.String()),
        sa.Column("study", sa.JSON(none_as_null=True)),
        sa.Column("has_preview", sa.Boolean(), nullable=False),
        sa.Column("phash_a", sa.Integer()),
        sa.Column("phash_b", sa.Integer()),
        sa.Column("phash_c", sa.Integer()),
        sa.Column("group_id", sa.Integer(), nullable=False),
        sa.Column("seen", sa.BigInteger(), nullable=False),
        sa.Column("first_seen", sa.DateTime(), nullable=False),
        sa.Column("last_seen", sa.DateTime(), nullable=False),
        sa.Column("host", sa.String()),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("decision", sa.String(length=8)),
        sa.Column("decided", sa.DateTime()),
        sa.Column("reviewer", sa.String()),
        sa.Column("skipped", sa.Boolean(), nullable=False),
        sa.Column("reported", sa.Boolean(), nullable=False),
        sa.Column("doubted_by", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_images"),
        sa.UniqueConstraint("sha256", name="uq_images_sha256"),
    )
    op.create_index(
        "ix_images_expiry",
        "images",
        ["last_seen"],
        sqlite_where=sa.text("decision IS NULL"),
        postgresql_where=sa.text("decision IS NULL"),
    )
    op.create_index("ix_images_group_id", "images", ["group_id"])
    op.create_index("ix_images_phash_a", "images", ["phash_a"])
    op.create_index("ix_images_phash_b", "images", ["phash_b"])
    op.create_index("ix_images_phash_c", "images", ["phash_c"])
    op.create_table(
        "tallies",
        sa.Column("hour", sa.DateTime(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("amount", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("hour", "name", name="pk_tallies"),
    )
    op.create_table(
        "yardsticks",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("band", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_yardsticks"),
    )
    op.create_table(
        "events",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("time", sa.DateTime(), nullable=False),
        sa.Column("actor", sa.String(), nullable=False),
        sa.Column("action", sa.String(), nullable=False),
        sa.Column("detail", sa.String(), nullable=False),
        sa.Column("image_id", sa.Integer()),
        sa.Column("replaces", sa.Integer(), nullable=False),
        sa.Column("was_flagged", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["image_id"], ["images.id"], name="fk_events_image_id"),
        sa.PrimaryKeyConstraint("id", name="pk_events"),
    )
    op.create_index("ix_events_action", "events", ["action", "id"])
    op.create_index("ix_events_actor", "events", ["actor", "id"])
    op.create_index("ix_events_actor_action", "events", ["actor", "action", "id"])
    op.create_index("ix_events_image_id", "events", ["image_id", "id"])
    op.create_table(
        "listings",
        sa.Column("image_id", sa.Integer(), nullable=False),
        sa.Column("host", _SEARCHABLE, nullable=False),
        sa.Column("tab", _SEARCHABLE, nullable=False),
        sa.Column("rank", sa.BigInteger(), nullable=False),
        sa.Column("group_id", sa.Integer(), nullable=False),
        sa.Column("verdict", _SEARCHABLE, nullable=False),
        sa.Column("score", sa.Double()),
        sa.Column("first_seen", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["image_id"], ["images.id"], name="fk_listings_image_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("image_id", "host", "tab", name="pk_listings"),
        sqlite_with_rowid=False,
    )
    op.create_index(
        "ix_listings_date",
        "listings",
        ["host", "tab", "first_seen", "verdict", "score", "rank", "group_id", "image_id"],
    )
    op.create_index(
        "ix_listings_rank",
        "listings",
        ["host", "tab", "rank", "group_id", "image_id", "verdict", "score", "first_seen"],
    )
    op.create_index(
        "ix_listings_score",
        "listings",
        ["host", "tab", "verdict", "score", "first_seen", "rank", "group_id", "image_id"],
    )
    op.create_table(
        "pictures",
        sa.Column("image_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("format", sa.String(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["image_id"], ["images.id"], name="fk_pictures_image_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("image_id", "kind", name="pk_pictures"),
    )
    op.create_table(
        "places",
        sa.Column("image_id", sa.Integer(), nullable=False),
        sa.Column("url", _SEARCHABLE, nullable=False),
        sa.Column("seen", sa.BigInteger(), nullable=False),
        sa.Column("last_seen", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["image_id"], ["images.id"], name="fk_places_image_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("image_id", "url", name="pk_places"),
    )
    op.create_index("ix_places_url", "places", ["url"])
    op.create_table(
        "reports",
        sa.Column("image_id", sa.Integer(), nullable=False),
        sa.Column("reporter", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("note", sa.String(), nullable=False),
        sa.Column("time", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["image_id"], ["images.id"], name="fk_reports_image_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("image_id", "reporter", name="pk_reports"),
    )
    op.add_column("accounts", sa.Column("role", sa.String(length=16), server_default="admin", nullable=False))
    op.add_column(
        "api_keys", sa.Column("origin", sa.String(length=16), server_default="made", nullable=False)
    )
    op.add_column("api_keys", sa.Column("rate_limit", sa.Integer()))
    op.add_column("api_keys", sa.Column("last_used", sa.DateTime()))
    op.add_column("api_keys", sa.Column("revoked", sa.DateTime()))
    op.add_column("invitations", sa.Column("name", sa.String(), server_default="Extension", nullable=False))
