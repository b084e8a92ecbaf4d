// A content script cannot be a module. A module runs once a page, however often this file is injected.
import(chrome.runtime.getURL("content/main.js")).then(() => true);
