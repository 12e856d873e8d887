package handrail.agent;

import android.view.accessibility.AccessibilityNodeInfo;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** Numbers for nodes. A view keeps its number while a dialog hides its window, and when a list recycles it. */
final class Handles {
  private static final int MAX_REMEMBERED = 2 * Dump.MAX_NODES;

  private final Map<AccessibilityNodeInfo, Integer> numbers = new HashMap<>();
  private final Map<Integer, AccessibilityNodeInfo> nodes = new LinkedHashMap<>(256, 0.75f, true);
  private int last;

  int numberOf(AccessibilityNodeInfo node) {
    Integer number = numbers.remove(node);
    if (number == null) {
      number = ++last;
    }
    numbers.put(node, number);
    nodes.put(number, node);
    if (nodes.size() > MAX_REMEMBERED) {
      numbers.remove(nodes.remove(nodes.keySet().iterator().next()));
    }
    return number;
  }

  AccessibilityNodeInfo nodeOf(int number) {
    return nodes.get(number);
  }

  /** Null if it is gone. */
  AccessibilityNodeInfo refreshed(int number) {
    AccessibilityNodeInfo node = nodes.get(number);
    long start = System.nanoTime();
    if (node != null && node.refresh()) {
      return node;
    }
    Refusal.ifFrozenSince(start);
    return null;
  }
}
