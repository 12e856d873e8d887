package handrail.agent;

import android.accessibilityservice.AccessibilityServiceInfo;
import android.app.UiAutomation;
import android.os.HandlerThread;
import android.os.Looper;

/** The device's one slot for a testing tool. The way into it is hidden API, hence the reflection. */
final class Automation implements AutoCloseable {
  UiAutomation ui;
  private final HandlerThread callbacks = new HandlerThread("callbacks");

  void connect() throws ReflectiveOperationException {
    callbacks.start();
    Object connection = Class.forName("android.app.UiAutomationConnection").getConstructor().newInstance();
    UiAutomation made =
        UiAutomation.class.getConstructor(Looper.class, Class.forName("android.app.IUiAutomationConnection"))
            .newInstance(callbacks.getLooper(), connection);
    // Without the flag, TalkBack stops until this process ends.
    UiAutomation.class.getMethod("connect", int.class)
        .invoke(made, UiAutomation.FLAG_DONT_SUPPRESS_ACCESSIBILITY_SERVICES);
    ui = made;
    setFlag(AccessibilityServiceInfo.FLAG_RETRIEVE_INTERACTIVE_WINDOWS, true);
  }

  /** Nodes take the accessibility focus only in this mode. It also changes what a finger does. */
  void exploreByTouch(boolean isOn) {
    setFlag(AccessibilityServiceInfo.FLAG_REQUEST_TOUCH_EXPLORATION_MODE, isOn);
  }

  /** Empties the framework's cache of nodes, which can lag behind the screen. */
  void forget() {
    // Before API 34, that is only a side effect of this.
    if (!Newer.flag(ui, "clearCache")) {
      ui.setServiceInfo(ui.getServiceInfo());
    }
  }

  private void setFlag(int flag, boolean isOn) {
    AccessibilityServiceInfo info = ui.getServiceInfo();
    info.flags = isOn ? info.flags | flag : info.flags & ~flag;
    ui.setServiceInfo(info);
  }

  @Override
  public void close() {
    if (ui != null) {
      Newer.call(ui, "disconnect");
    }
    callbacks.quit();
  }
}
