import { startBadgesSection } from "./badges-section.js";
import { translatePage } from "./page.js";
import { startPairingSection } from "./pairing-section.js";
import { startSitesSection } from "./sites-section.js";

translatePage();
startPairingSection();
startSitesSection();
startBadgesSection();
