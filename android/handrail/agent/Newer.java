package handrail.agent;

import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;

/** Calls to methods that are hidden, or newer than API 24, which the agent is compiled against. */
final class Newer {
  private static final Map<String, Method> METHODS = new HashMap<>();

  private Newer() {}

  /** Null where this version of Android has no such method. */
  static synchronized Object call(Object target, String name) {
    String key = target.getClass().getName() + name;
    try {
      if (!METHODS.containsKey(key)) {
        METHODS.put(key, null);
        METHODS.put(key, target.getClass().getMethod(name));
      }
      Method method = METHODS.get(key);
      return method == null ? null : method.invoke(target);
    } catch (NoSuchMethodException absent) {
      return null;
    } catch (ReflectiveOperationException failure) {
      throw new IllegalStateException(failure);
    }
  }

  static boolean flag(Object target, String name) {
    return Boolean.TRUE.equals(call(target, name));
  }
}
