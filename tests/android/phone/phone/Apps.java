package phone;

import android.app.Activity;
import android.content.Context;
import android.os.Bundle;
import android.view.View;
import android.view.WindowManager;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.robolectric.Robolectric;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.android.controller.ActivityController;

/** Stands in for the activity manager: a home screen, and at most one application above it. */
public final class Apps {
  static final Map<String, Function<Activity, View>> SCREENS = new TreeMap<>(Map.of("form", Form::make, "contacts",
      Lists::contacts, "settings", Lists::settings, "long", Lists::thousandViews, "oddities", Oddities::make));
  private static final Deque<ActivityController<Screen>> STACK = new ArrayDeque<>();
  private static volatile String front;
  private static View statusBar;

  private Apps() {}

  /** Every application's one activity. */
  public static class Screen extends Activity {
    private final String name = front;

    @Override
    protected void onCreate(Bundle state) {
      setTheme(android.R.style.Theme_Material_Light);
      super.onCreate(state);
      setTitle(Character.toUpperCase(name.charAt(0)) + name.substring(1));
      setContentView(SCREENS.getOrDefault(name, home -> Views.text(home, "Good morning")).apply(this));
    }
  }

  static String packageOf(int window) {
    return window == statusBar.getAccessibilityWindowId() ? "com.android.systemui" : "com.example." + front;
  }

  static void boot() {
    Context system = RuntimeEnvironment.getApplication();
    WindowManager.LayoutParams params = new WindowManager.LayoutParams(
        400, 4, WindowManager.LayoutParams.TYPE_STATUS_BAR, WindowManager.LayoutParams.FLAG_NOT_FOCUSABLE, 0);
    params.accessibilityTitle = "Status bar";
    push("home");
    statusBar = Views.text(system, "9:41");
    system.getSystemService(WindowManager.class).addView(statusBar, params);
  }

  /** Always starts afresh. Returns what `am start -W` prints. */
  static String start(String component) {
    String name = component.replaceAll("^com\\.example\\.|/\\.Main$", "");
    if (!SCREENS.containsKey(name)) {
      return "Error type 3\nError: Activity class {" + component + "} does not exist.";
    }
    goHome();
    push(name);
    return "Status: ok\nComplete";
  }

  private static void push(String name) {
    if (!STACK.isEmpty()) {
      STACK.peek().get().setVisible(false);
    }
    front = name;
    STACK.push(Robolectric.buildActivity(Screen.class).setup());
  }

  static void goHome() {
    if (STACK.size() > 1) {
      while (Windows.top() != STACK.peek().get().getWindow().getDecorView()) {
        STACK.peek().get().getWindowManager().removeViewImmediate(Windows.top());
      }
      STACK.pop().pause().stop().destroy();
      STACK.peek().get().setVisible(true);
      front = "home";
    }
  }

  static void dropFinished() {
    if (STACK.peek().get().isFinishing()) {
      goHome();
    }
  }
}
