/**
 * The benchmark's feed, which adds posts ahead of the screen. With `?recycles` it reuses those behind it,
 * and with `?pages` it moves a screen at a time.
 */

const COLUMNS = 4;
const PITCH = 260;
const PIXELS_A_FRAME = 60;
const MS_A_SCREEN = 250;
const RECYCLED_POSTS = 64;
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let posts = 0;

function addPost() {
  const isReused = location.search === "?recycles" && posts >= RECYCLED_POSTS;
  const post = isReused ? /** @type {HTMLElement} */ (main.firstElementChild) : newPost();
  const [row, column] = [Math.floor(posts / COLUMNS), posts % COLUMNS];
  post.style.inset = `${row * PITCH}px auto auto ${column * PITCH}px`;
  const image = /** @type {HTMLImageElement} */ (post.querySelector("img"));
  image.src = `/${posts++}.jpg`;
  main.append(post);
  main.style.height = `${(row + 1) * PITCH}px`;
}

function newPost() {
  const post = document.createElement("article");
  post.innerHTML = `<b>Name</b> <time>1 h</time><a href="#"><img alt=""></a>
    <div>${"<button><span>12</span></button>".repeat(4)}</div>`;
  return post;
}

/** @param {number} count */
async function scrollPast(count) {
  const end = (count / COLUMNS) * PITCH - innerHeight;
  while (scrollY < end) {
    const due = Math.min(count, COLUMNS * Math.ceil((scrollY + 3 * innerHeight) / PITCH));
    while (posts < due) addPost();
    const isPaging = location.search === "?pages";
    scrollBy(0, isPaging ? innerHeight : PIXELS_A_FRAME);
    await new Promise(isPaging ? (resolve) => setTimeout(resolve, MS_A_SCREEN) : requestAnimationFrame);
  }
}

/**
 * Milliseconds from a flagged image's arrival to the frame that shows its badge.
 * @param {string} url
 */
async function timeBadge(url) {
  const badge = () => document.querySelector("chromatell-layer")?.shadowRoot?.querySelector(".badge");
  const image = new Image();
  main.replaceChildren(image);
  while (badge()) await new Promise(requestAnimationFrame);
  image.src = url;
  await new Promise((resolve) => image.addEventListener("load", resolve));
  const start = performance.now();
  while (!badge()?.checkVisibility()) await new Promise(requestAnimationFrame);
  return performance.now() - start;
}

Object.assign(window, { scrollPast, timeBadge });
