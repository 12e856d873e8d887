package handrail.agent;

import android.app.UiAutomation;
import android.text.TextUtils;
import android.view.accessibility.AccessibilityEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Counts the signs that the screen has changed, and keeps what is said outside the tree. */
final class Events implements UiAutomation.OnAccessibilityEventListener {
  // These only say that an action has arrived.
  private static final int ECHOES = AccessibilityEvent.TYPE_VIEW_CLICKED | AccessibilityEvent.TYPE_VIEW_LONG_CLICKED;
  private static final int MAX_SAID = 3;
  // A window that comes or goes is animated for a while, without a sign, and shows only a part of its views.
  private static final int WINDOWS =
      AccessibilityEvent.TYPE_WINDOW_STATE_CHANGED | AccessibilityEvent.TYPE_WINDOWS_CHANGED;
  private static final long TRANSITION_NANOS = TimeUnit.MILLISECONDS.toNanos(400);

  private final List<String> said = new ArrayList<>();
  private long changes;
  private long transitionEnd = System.nanoTime();

  @Override
  public synchronized void onAccessibilityEvent(AccessibilityEvent event) {
    int type = event.getEventType();
    // A notification comes the same way as a toast, but is another application's, and may be private.
    boolean isToast = type == AccessibilityEvent.TYPE_NOTIFICATION_STATE_CHANGED && event.getParcelableData() == null;
    if ((isToast || type == AccessibilityEvent.TYPE_ANNOUNCEMENT) && !event.getText().isEmpty()) {
      said.add(TextUtils.join(" ", event.getText()));
    }
    if (said.size() > MAX_SAID) {
      said.remove(0);
    }
    if ((type & WINDOWS) != 0) {
      transitionEnd = System.nanoTime() + TRANSITION_NANOS;
    }
    if ((type & ECHOES) == 0) {
      ++changes;
      notifyAll();
    }
  }

  synchronized long changes() {
    return changes;
  }

  synchronized List<String> takeSaid() {
    List<String> taken = new ArrayList<>(said);
    said.clear();
    return taken;
  }

  /** Whether the count passes the given one in time. */
  synchronized boolean await(long since, int millis) throws InterruptedException {
    long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
    while (changes <= since && end > System.nanoTime()) {
      TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
    }
    return changes > since;
  }

  /** Whether a quiet spell comes in time. The framework's own wait never ends on a screen that keeps changing. */
  synchronized boolean settle(int quietMillis, int millis) throws InterruptedException {
    long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
    while (await(changes, Math.min(quietMillis, millis)) || transitionEnd > System.nanoTime()) {
      if (System.nanoTime() > end) {
        return false;
      }
    }
    return true;
  }
}
