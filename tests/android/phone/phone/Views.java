package phone;

import android.content.Context;
import android.text.Editable;
import android.text.TextWatcher;
import android.view.View;
import android.view.ViewGroup;
import android.view.accessibility.AccessibilityNodeInfo;
import android.widget.Button;
import android.widget.CompoundButton;
import android.widget.EditText;
import android.widget.LinearLayout;
import android.widget.TextView;
import java.util.function.Consumer;

/** Short ways to make the framework's widgets. */
final class Views {
  private Views() {}

  static <T extends View> T describing(T view, Consumer<AccessibilityNodeInfo> addition) {
    view.setAccessibilityDelegate(new View.AccessibilityDelegate() {
      @Override
      public void onInitializeAccessibilityNodeInfo(View host, AccessibilityNodeInfo node) {
        super.onInitializeAccessibilityNodeInfo(host, node);
        addition.accept(node);
      }
    });
    return view;
  }

  /** There are no compiled resources here to give a view its id. */
  static <T extends View> T named(String id, T view) {
    return describing(view, node -> node.setViewIdResourceName("com.example:id/" + id));
  }

  static LinearLayout column(Context context, View... children) {
    LinearLayout layout = row(context, children);
    layout.setOrientation(LinearLayout.VERTICAL);
    return layout;
  }

  static LinearLayout row(Context context, View... children) {
    LinearLayout layout = new LinearLayout(context);
    for (View child : children) {
      layout.addView(child);
    }
    return layout;
  }

  static <T extends View> T sized(int width, int height, T view) {
    view.setLayoutParams(new LinearLayout.LayoutParams(width, height));
    return view;
  }

  static TextView text(Context context, String words) {
    TextView view = new TextView(context);
    view.setText(words);
    return view;
  }

  static Button button(Context context, String label) {
    return button(context, label, view -> {});
  }

  static Button button(Context context, String label, View.OnClickListener then) {
    Button button = new Button(context);
    button.setAllCaps(false);
    button.setText(label);
    button.setOnClickListener(view -> {
      Phone.tell("clicked " + label);
      then.onClick(view);
    });
    return button;
  }

  static <T extends CompoundButton> T option(T box, String label) {
    box.setText(label);
    box.setOnCheckedChangeListener((view, isOn) -> Phone.tell(label + " " + isOn));
    return box;
  }

  static EditText field(Context context, String label, int type) {
    EditText field = new EditText(context);
    field.setInputType(type);
    field.setOnEditorActionListener((view, action, event) -> {
      Phone.tell("entered " + label);
      return true;
    });
    field.addTextChangedListener(new TextWatcher() {
      @Override
      public void beforeTextChanged(CharSequence text, int start, int count, int after) {}

      @Override
      public void onTextChanged(CharSequence text, int start, int before, int count) {}

      @Override
      public void afterTextChanged(Editable text) {
        Phone.tell(label + " " + text);
      }
    });
    return sized(250, 45, field);
  }

  static LinearLayout labelled(String label, View field) {
    TextView text = text(field.getContext(), label);
    field.setId(View.generateViewId());
    text.setLabelFor(field.getId());
    return row(field.getContext(), text, field);
  }

  /** The first words in a view. */
  static String wordsOf(View view) {
    if (view.getContentDescription() != null) {
      return view.getContentDescription().toString();
    }
    return view instanceof ViewGroup ? wordsOf(((ViewGroup) view).getChildAt(0))
                                     : ((TextView) view).getText().toString();
  }
}
