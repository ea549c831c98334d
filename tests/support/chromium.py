"""Flags that spare Chromium two thirds of its work on a page that lives for seconds."""

ADDRESS_BAR = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,PreloadTopChromeWebUI"
# This list replaces Playwright's own, so it repeats those that matter here.
PLAYWRIGHTS = "HttpsUpgrades,MediaRouter,OptimizationHints,PaintHolding,Translate"
LIGHT = (
    "--disable-gpu",
    f"--disable-features={ADDRESS_BAR},{PLAYWRIGHTS}",
    "--js-flags=--no-turbofan,--no-maglev",
)
