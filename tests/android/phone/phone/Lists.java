package phone;

import static phone.Views.button;
import static phone.Views.column;
import static phone.Views.named;
import static phone.Views.row;
import static phone.Views.sized;
import static phone.Views.text;

import android.app.Activity;
import android.app.AlertDialog;
import android.view.View;
import android.view.ViewGroup;
import android.widget.ArrayAdapter;
import android.widget.ImageButton;
import android.widget.LinearLayout;
import android.widget.ListView;
import android.widget.ScrollView;
import android.widget.Switch;
import android.widget.TextView;

/** Applications made of rows. */
final class Lists {
  private static ArrayAdapter<String> contacts;

  private Lists() {}

  /** A real list, which gives a row's views to another row as it scrolls or changes. */
  static View contacts(Activity app) {
    contacts = new ArrayAdapter<>(app, 0) {
      @Override
      public View getView(int place, View recycled, ViewGroup parent) {
        ViewGroup row = (ViewGroup) (recycled != null ? recycled : contactRow(app));
        ((TextView) row.getChildAt(0)).setText(getItem(place));
        return row;
      }
    };
    for (int number = 1; number <= 30; ++number) {
      contacts.add("Contact " + number);
    }
    ListView list = new ListView(app);
    list.setAdapter(contacts);
    list.setOnItemClickListener((parent, view, place, id) -> Phone.tell("opened " + contacts.getItem(place)));
    return column(app, sized(400, 280, list), button(app, "Done"));
  }

  private static View contactRow(Activity app) {
    TextView name = named("name", sized(200, 48, text(app, "")));
    View delete = button(app, "Delete", view -> {
      String who = name.getText().toString();
      new AlertDialog.Builder(app)
          .setTitle("Delete " + who + "?")
          .setNegativeButton("Keep", null)
          .setPositiveButton("OK",
              (dialog, which) -> {
                contacts.remove(who);
                Phone.tell("deleted " + who);
              })
          .show();
    });
    delete.setFocusable(false);
    return row(app, name, named("delete", delete));
  }

  static boolean dropFirstContact() {
    contacts.remove(contacts.getItem(0));
    return true;
  }

  /** The screen of the accessibilityFocus test plan. */
  static View settings(Activity app) {
    app.setTitle("Example");
    TextView title = named("title", text(app, "Welcome"));
    title.setAccessibilityHeading(true);
    ImageButton help = named("help", new ImageButton(app));
    help.setContentDescription("What\u2019s this");
    help.setOnClickListener(view -> Phone.tell("clicked help"));
    TextView decoration = text(app, "Decoration");
    decoration.setImportantForAccessibility(View.IMPORTANT_FOR_ACCESSIBILITY_NO);
    TextView urgent = text(app, "Read me early");
    View settings = named("settings", button(app, "Settings"));
    settings.setId(View.generateViewId());
    urgent.setAccessibilityTraversalBefore(settings.getId());
    return column(app, title, settings, sized(48, 48, help), preference(app, "Wi-Fi"), preference(app, "Bluetooth"),
        decoration, text(app, "No id here"), urgent);
  }

  // As in Android's settings, the row takes the click, and its switch only shows the state.
  private static View preference(Activity app, String name) {
    Switch state = new Switch(app);
    state.setClickable(false);
    state.setFocusable(false);
    TextView summary = text(app, "Not in use");
    LinearLayout row = row(app, column(app, named("label", text(app, name)), summary), state);
    row.setOnClickListener(view -> {
      state.toggle();
      summary.setText(state.isChecked() ? "In use" : "Not in use");
      Phone.tell(name + " " + state.isChecked());
    });
    return row;
  }

  static View thousandViews(Activity app) {
    LinearLayout rows = column(app);
    for (int number = 1; number <= 333; ++number) {
      rows.addView(row(app, text(app, "Order " + number), button(app, "Open")));
    }
    ScrollView scroller = new ScrollView(app);
    scroller.addView(rows);
    return scroller;
  }
}
