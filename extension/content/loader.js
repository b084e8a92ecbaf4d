// A content script cannot be a module. A module runs once a page, however often this file is injected.
import("./main.js").then(() => true);
