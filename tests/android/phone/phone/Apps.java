package phone;

import android.app.Activity;
import android.app.ActivityTaskManager.RootTaskInfo;
import android.content.ComponentName;
import android.content.Context;
import android.graphics.Rect;
import android.os.Bundle;
import android.view.View;
import android.view.WindowManager;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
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
  private static int lastTask;

  private Apps() {}

  /** Every application's one activity. */
  public static class Screen extends Activity {
    private final String name = front;
    private final int task = ++lastTask;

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

  /** What `cmd package` prints. The settings stand in for a browser. */
  static String resolve(List<String> words) {
    if (words.contains("resolve-activity")) {
      return "priority=0 preferredOrder=0 match=0x208000 isDefault=true\ncom.example.settings/.Main\n";
    }
    return String.join("", SCREENS.keySet().stream().map(name -> "com.example." + name + "/.Main\n").toList());
  }

  /** What `am` prints. */
  static String manage(List<String> words) {
    if (words.contains("stack")) {
      return String.join("\n", STACK.stream().map(each -> describe(each.get()).toString()).toList());
    }
    if (words.contains("force-stop") && words.contains("com.example." + front)) {
      goHome();
    }
    if (words.contains("-d")) {
      Phone.tell("viewed " + words.get(words.indexOf("-d") + 1));
    }
    return words.contains("-n") ? start(words.get(words.indexOf("-n") + 1)) : "";
  }

  static String processes() {
    return "  PID NAME\n"
        + String.join("",
            STACK.stream()
                .map(each -> " " + (4000 + each.get().task) + " com.example." + each.get().name + "\n")
                .toList());
  }

  private static RootTaskInfo describe(Screen screen) {
    RootTaskInfo info = new RootTaskInfo();
    screen.getWindow().getDecorView().getBoundsOnScreen(info.bounds);
    info.topActivity = new ComponentName("com.example." + screen.name, "com.example." + screen.name + ".Main");
    info.taskId = screen.task;
    info.visible = screen.name.equals(front);
    info.childTaskIds = new int[] {screen.task};
    info.childTaskNames = new String[] {info.topActivity.flattenToString()};
    info.childTaskBounds = new Rect[] {info.bounds};
    info.childTaskUserIds = new int[] {0};
    return info;
  }

  /** Always starts afresh. Returns what `am start -W` prints. */
  private static String start(String component) {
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
