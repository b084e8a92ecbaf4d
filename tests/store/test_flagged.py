from chromatell_store import flagged


def see(database, verdict, url):
    """Record a sighting of one image, and give all records as (URL, preview)."""
    judgement = {"sha256": "a" * 64, "verdict": verdict, "score": 0.9, "evidence": [], "model": "one"}
    with database.begin() as session:
        flagged.record(session, judgement | {"provenance": None}, url, lambda: b"preview")
        return [(image.url, image.preview) for image in flagged.newest(session, 10, 0)]


def test_a_signed_urls_secret_is_not_kept(database):
    assert see(database, "likely", "https://a.test/b.jpg?sig=secret#c") == [
        ("https://a.test/b.jpg", b"preview")
    ]


def test_an_upload_keeps_no_pixels_and_takes_none_away(database):
    assert see(database, "likely", None) == [(None, None)]
    assert see(database, "likely", "https://a.test/") == [("https://a.test/", b"preview")]
    assert see(database, "likely", None) == [("https://a.test/", b"preview")]


def test_an_image_that_is_not_or_no_longer_flagged_has_no_record(database):
    assert see(database, "no_signs", "https://a.test/") == []
    assert see(database, "likely", "https://a.test/")
    assert see(database, "unsure", "https://a.test/") == []
