package io.shardring.spring.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.shardring.testing.Programs;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.RemoteWebDriver;

/**
 * One headless browser for a test class and its nested classes. It reaches only 127.0.0.1. A test fails if its page
 * had a script error or broke the content security policy.
 */
final class Chromium implements BeforeAllCallback, AfterEachCallback, AfterAllCallback {
    private static final int MAX_TAB_STOPS = 60;

    private ExtensionContext owner;
    private ChromeDriverService service;
    private RemoteWebDriver driver;

    @Override
    public void beforeAll(ExtensionContext context) throws IOException {
        if (owner != null) {
            return;
        }
        File browser = Programs.require("chromium").toFile();
        service = new ChromeDriverService.Builder()
                .usingDriverExecutable(Programs.require("chromedriver").toFile())
                .build();
        owner = context;
        service.start();
        ChromeOptions options = new ChromeOptions()
                .setBinary(browser)
                .addArguments(
                        "--headless",
                        // The sandbox does not start as root, which CI is.
                        "--no-sandbox",
                        "--disable-gpu",
                        "--window-size=1440,1200",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
                .setExperimentalOption(
                        "prefs",
                        Map.of("credentials_enable_service", false, "profile.password_manager_leak_detection", false));
        options.setCapability(ChromeOptions.LOGGING_PREFS, Map.of(LogType.BROWSER, "SEVERE"));
        driver = new RemoteWebDriver(service.getUrl(), options, false);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        driver.get("about:blank");
        assertThat(driver.manage().logs().get(LogType.BROWSER))
                .extracting(LogEntry::getMessage)
                // Refusals and outages are logged too, and the tests cause those on purpose.
                .filteredOn(message -> !message.contains("Failed to load resource"))
                .isEmpty();
    }

    @Override
    public void afterAll(ExtensionContext context) {
        if (context == owner) {
            try {
                if (driver != null) {
                    driver.quit();
                }
            } finally {
                // Its close() would leave the process running.
                service.stop();
            }
        }
    }

    void open(String url) {
        driver.get(url);
    }

    void forgetCookies() {
        driver.manage().deleteAllCookies();
    }

    Object run(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    /** The text of each visible match. One script reads it all, so that no refresh comes in between. */
    @SuppressWarnings("unchecked")
    List<String> texts(String selector) {
        return (List<String>) run("""
                return [...document.querySelectorAll(arguments[0])]
                    .filter(element => element.checkVisibility())
                    .map(element => (element.innerText ?? element.textContent).replace(/\\s+/g, ' ').trim())""", selector);
    }

    /** Waits until one visible match has all these texts. */
    void awaitText(String selector, String... parts) {
        soon().untilAsserted(() -> assertThat(texts(selector))
                .as(selector)
                .anySatisfy(text -> assertThat(text).contains(parts)));
    }

    void click(String selector) {
        awaitText(selector, "");
        driver.findElement(By.cssSelector(selector)).click();
    }

    /** Types into whatever has the focus. */
    void type(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    /** Presses Tab or Shift+Tab until the element has the focus, as someone without a mouse would. */
    void tabTo(String selector) {
        awaitText(selector, "");
        boolean backwards = (Boolean) run("""
                const order = document.activeElement.compareDocumentPosition(document.querySelector(arguments[0]));
                return (order & Node.DOCUMENT_POSITION_PRECEDING) > 0""", selector);
        for (int stops = 0; !hasFocus(selector); stops++) {
            assertThat(stops).as("presses of Tab to reach " + selector).isLessThan(MAX_TAB_STOPS);
            if (backwards) {
                new Actions(driver)
                        .keyDown(Keys.SHIFT)
                        .sendKeys(Keys.TAB)
                        .keyUp(Keys.SHIFT)
                        .perform();
            } else {
                type(Keys.TAB);
            }
        }
    }

    void press(String selector) {
        tabTo(selector);
        type(Keys.ENTER);
    }

    boolean hasFocus(String selector) {
        return (Boolean) run("return document.activeElement.matches(arguments[0])", selector);
    }

    static ConditionFactory soon() {
        return await().atMost(Duration.ofSeconds(30))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .pollInSameThread();
    }
}
