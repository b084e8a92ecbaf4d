"""A page for each named site, built after the way in which that site is reported to show images."""

from dataclasses import dataclass

BOX = "width: 320px; height: 240px"
FILL = "position: absolute; inset: 0; width: 100%; height: 100%"
SIGNED = "?stp=dst-jpg_e35&_nc_ht=cdn&oh=00_AfB-x%2By&oe=6789ABCD"


@dataclass
class Pattern:
    """`markup` shows the image at `{url}`, and calls it `{name}`."""

    page: str
    markup: str
    shown: str
    best: str
    profile: str
    chat: str = '<div role="log">{}</div>'
    frame: str = "{}"

    def post(self, name, url):
        markup = self.markup.format(name=name, url=url.replace("&", "&amp;"))
        return f'<article style="position: relative; margin: 10px; {BOX}">{markup}</article>'


_UNDER_OVERLAY = f'<img alt="{{name}}" src="{{url}}" style="{FILL}"><div style="{FILL}"></div>'
_IN_LINK = f'<a href="/post"><img alt="{{name}}" src="{{url}}" style="{FILL}"></a>'
_INSTAGRAM_POST = f"https://scontent.cdninstagram.com/v/t51.2885-15/1_n.jpg{SIGNED}"
_INSTAGRAM_PROFILE = f"https://scontent.cdninstagram.com/v/t51.2885-19/2_n.jpg{SIGNED}"
_FACEBOOK_POST = f"https://scontent.xx.fbcdn.net/v/t39.30808-6/1_n.jpg{SIGNED}"
_LINKEDIN_POST = "https://media.licdn.com/dms/image/v2/D4E/feedshare-shrink_800/0/1?e=1790000000&v=beta&t=a-b"

PATTERNS = {
    "x": Pattern(
        "https://x.com/home",
        f"""<div style="{FILL}; z-index: 0">
            <div style="{FILL}; z-index: -1; background: url({{url}}) center / cover"></div>
            <img alt="{{name}}" src="{{url}}" style="{FILL}; z-index: -1; opacity: 0"></div>""",
        "https://pbs.twimg.com/media/Gx-1?format=jpg&name=small",
        "https://pbs.twimg.com/media/Gx-1?format=jpg&name=large",
        "https://pbs.twimg.com/profile_images/1/a_normal.jpg",
        chat='<div data-testid="DMDrawer">{}</div>',
    ),
    "instagram": Pattern(
        "https://www.instagram.com/",
        _UNDER_OVERLAY,
        _INSTAGRAM_POST,
        _INSTAGRAM_POST,
        _INSTAGRAM_PROFILE,
        chat='<div data-pagelet="IGDChatTabsRoot">{}</div>',
    ),
    "facebook": Pattern(
        "https://www.facebook.com/",
        _UNDER_OVERLAY,
        _FACEBOOK_POST,
        _FACEBOOK_POST,
        f"https://scontent.xx.fbcdn.net/v/t39.30808-1/2_n.jpg{SIGNED}",
        chat='<div data-pagelet="MWChatTab">{}</div>',
    ),
    "threads": Pattern(
        "https://www.threads.com/", _UNDER_OVERLAY, _INSTAGRAM_POST, _INSTAGRAM_POST, _INSTAGRAM_PROFILE
    ),
    "reddit": Pattern(
        "https://www.reddit.com/r/pics/",
        f"""<shreddit-post>
            <template shadowrootmode="open"><b style="{FILL}; overflow: hidden"><slot></slot></b></template>
            <img src="{{url}}&amp;blur=40" style="{FILL}; filter: blur(24px); opacity: 0.3; scale: 1.2">
            <img alt="{{name}}" srcset="{{url}} 640w" sizes="320px" style="{FILL}; object-fit: contain">
            </shreddit-post>""",
        "https://preview.redd.it/a-title-v0-k3x9.jpeg?width=640&auto=webp&s=5f2c",
        "https://i.redd.it/k3x9.jpeg",
        "https://styles.redditmedia.com/t5_1/styles/profileIcon_a.png?width=256",
        chat='<rs-app><template shadowrootmode="open">{}</template></rs-app>',
    ),
    "bluesky": Pattern(
        "https://bsky.app/",
        _IN_LINK,
        "https://cdn.bsky.app/img/feed_thumbnail/plain/did:plc:a/bafk@webp",
        "https://cdn.bsky.app/img/feed_fullsize/plain/did:plc:a/bafk@webp",
        "https://cdn.bsky.app/img/avatar_thumbnail/plain/did:plc:a/bafj@webp",
    ),
    "mastodon": Pattern(
        "https://social.example/home",
        _IN_LINK,
        "https://files.social.example/media_attachments/files/110/222/small/a.jpg",
        "https://files.social.example/media_attachments/files/110/222/original/a.jpg",
        "https://files.social.example/accounts/avatars/000/001/original/b.jpg",
        chat='<div class="status-direct">{}</div>',
        frame='<div id="mastodon">{}</div>',
    ),
    "linkedin": Pattern(
        "https://www.linkedin.com/feed/",
        f'<button style="{FILL}"><img alt="{{name}}" src="{{url}}" style="{FILL}"></button>',
        _LINKEDIN_POST,
        _LINKEDIN_POST,
        "https://media.licdn.com/dms/image/v2/D4E/profile-displayphoto-shrink_100_100/0/2?e=1&t=c",
        chat='<aside id="msg-overlay">{}</aside>',
    ),
}
