package dev.warren.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.Api;
import dev.warren.testing.Waiting;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.Rectangle;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium, driven by what a person sees. Both programs come from the PATH, so nothing is downloaded. */
final class Browser implements AutoCloseable {
    private final ChromeDriver driver;
    private final String base;

    Browser(String base) {
        this.base = base;
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync")
                .addArguments("--disable-background-networking", "--disable-component-update")
                .addArguments("--disable-dev-shm-usage", "--window-size=1280,900");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setAcceptInsecureCerts(true); // that of the tests' own authority
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "WARNING"));
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options);
    }

    /** Asks for the page, and logs in on the way there. */
    void openAs(String user, String path) {
        driver.get("about:blank");
        forgetLogin();
        open(path);
        find("[name=user]").sendKeys(user, Keys.TAB, Api.PASSWORD, Keys.ENTER);
        awaitText(".who", user);
    }

    void open(String path) {
        driver.get(base + path);
    }

    void forgetLogin() {
        driver.executeCdpCommand("Network.clearBrowserCookies", Map.of());
    }

    WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    List<WebElement> all(String selector) {
        return driver.findElements(By.cssSelector(selector));
    }

    /** Clicks the first link or button within that part whose text begins so, once there is one. */
    void click(String within, String label) {
        Waiting.patiently()
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .alias(label + " in " + within)
                .until(() -> {
                    Optional<WebElement> control = all(within + " :is(a, button, summary)").stream()
                            .filter(candidate -> candidate.getText().startsWith(label))
                            .findFirst();
                    control.ifPresent(WebElement::click);
                    return control.isPresent();
                });
    }

    /** Two clicks that both reach the server, far enough apart for the first request to have left. Waits for the next page. */
    void doubleClick(String selector) {
        WebElement button = Waiting.patiently()
                .alias(selector)
                .until(() -> all(selector + ":enabled"), found -> !found.isEmpty())
                .get(0);
        driver.executeScript(
                "const button = arguments[0]; window.left = true; button.click(); setTimeout(() => button.click(), 15)",
                button);
        Waiting.patiently()
                .alias("the page after " + selector)
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .until(() -> run("return !window.left && document.readyState === 'complete'")
                        .equals(true));
    }

    /** The second half of a double click whose first half has loaded this page. */
    void secondClick(String selector) {
        Rectangle box = find(selector).getRect();
        for (String type : List.of("mousePressed", "mouseReleased")) {
            driver.executeCdpCommand(
                    "Input.dispatchMouseEvent",
                    Map.of("type", type, "x", box.x + 5, "y", box.y + 5, "button", "left", "clickCount", 2));
        }
    }

    /** Appends the parts to a field at about eight keys a second, with a refresh during each. Returns the focused text. */
    Object typeThroughRefreshes(String selector, String... parts) {
        find(selector).sendKeys(Keys.chord(Keys.CONTROL, Keys.END));
        for (String part : parts) {
            run("window.refreshed = false; document.addEventListener('htmx:afterRequest', () => refreshed = true)");
            returnToTab();
            Actions typing = new Actions(driver);
            part.chars().forEach(key -> typing.sendKeys(Character.toString(key)).pause(Duration.ofMillis(120)));
            typing.perform();
            Waiting.until(() -> run("return refreshed").equals(true));
        }
        return run("return document.activeElement.value");
    }

    void awaitText(String selector, String... expected) {
        Waiting.patiently()
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(() -> assertThat(find(selector).getText().replaceAll("\\s+", " "))
                        .contains(expected));
    }

    Object run(String script) {
        return driver.executeScript(script);
    }

    /** As when the tab comes back into view, which refreshes without waiting for the timer. */
    void returnToTab() {
        run("document.dispatchEvent(new Event('visibilitychange'))");
    }

    /** Script errors, violations of the content security policy and failed requests, since the last call. */
    List<String> loggedErrors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }

    private static File onPath(String program) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv("PATH"))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(program + " is not on the PATH: use ./warren test"))
                .toFile();
    }
}
