package phone;

import static phone.Views.button;
import static phone.Views.column;
import static phone.Views.field;
import static phone.Views.labelled;
import static phone.Views.option;
import static phone.Views.row;
import static phone.Views.sized;
import static phone.Views.text;

import android.app.Activity;
import android.graphics.Rect;
import android.os.Bundle;
import android.text.InputType;
import android.view.MotionEvent;
import android.view.View;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityNodeInfo.AccessibilityAction;
import android.widget.AdapterView;
import android.widget.ArrayAdapter;
import android.widget.Button;
import android.widget.CheckBox;
import android.widget.LinearLayout;
import android.widget.RadioButton;
import android.widget.RadioGroup;
import android.widget.ScrollView;
import android.widget.SeekBar;
import android.widget.Spinner;
import android.widget.Switch;
import android.widget.TabWidget;
import android.widget.TextView;

/** The application of the contract that all backends share. */
final class Form {
  private Form() {}

  static View make(Activity app) {
    TextView status = text(app, "Ready");
    Button save = button(app, "Save", view -> status.setText("Saved"));
    save.setOnFocusChangeListener((view, has) -> Phone.tell((has ? "focused" : "left") + " Save"));
    Button locked = button(app, "Locked");
    locked.setEnabled(false);
    Button later = button(app, "Later", view -> view.postDelayed(() -> status.setText("Arrived"), 1200));
    Button options = button(app, "Options");
    options.setOnCreateContextMenuListener((menu, view, info) -> menu.add("Rename").setOnMenuItemClickListener(item -> {
      Phone.tell("chose Rename");
      return true;
    }));
    return column(app, labelled("Name", field(app, "Name", InputType.TYPE_CLASS_TEXT)),
        labelled("Secret", field(app, "Secret", InputType.TYPE_CLASS_TEXT | InputType.TYPE_TEXT_VARIATION_PASSWORD)),
        row(app, option(new CheckBox(app), "Gift wrap"), option(new Switch(app), "Power")), delivery(app),
        labelled("Size", size(app)), labelled("Volume", volume(app)), row(app, save, locked, later, options), status,
        tabs(app), advanced(app), cardAndBin(app), items(app));
  }

  private static View delivery(Activity app) {
    RadioGroup group = new RadioGroup(app);
    RadioButton standard = option(new RadioButton(app), "Standard");
    group.addView(standard);
    group.addView(option(new RadioButton(app), "Express"));
    group.check(standard.getId());
    return group;
  }

  private static View size(Activity app) {
    Spinner spinner = new Spinner(app, Spinner.MODE_DROPDOWN);
    ArrayAdapter<String> sizes =
        new ArrayAdapter<>(app, android.R.layout.simple_spinner_item, new String[] {"Small", "Medium", "Large"});
    sizes.setDropDownViewResource(android.R.layout.simple_spinner_dropdown_item);
    spinner.setAdapter(sizes);
    spinner.setOnItemSelectedListener(new AdapterView.OnItemSelectedListener() {
      @Override
      public void onItemSelected(AdapterView<?> parent, View view, int place, long id) {
        Phone.tell("Size " + sizes.getItem(place));
      }

      @Override
      public void onNothingSelected(AdapterView<?> parent) {}
    });
    return spinner;
  }

  private static View volume(Activity app) {
    SeekBar bar = new SeekBar(app);
    bar.setOnSeekBarChangeListener(new SeekBar.OnSeekBarChangeListener() {
      @Override
      public void onProgressChanged(SeekBar view, int progress, boolean isByUser) {
        Phone.tell("Volume " + progress);
      }

      @Override
      public void onStartTrackingTouch(SeekBar view) {}

      @Override
      public void onStopTrackingTouch(SeekBar view) {}
    });
    return sized(250, 30, bar);
  }

  private static View tabs(Activity app) {
    TabWidget tabs = new TabWidget(app);
    TextView page = text(app, "General settings");
    for (String name : new String[] {"General", "Network"}) {
      TextView tab = text(app, name);
      tabs.addView(tab);
      tab.setOnClickListener(view -> {
        tabs.setCurrentTab(tabs.indexOfChild(view));
        page.setText(name + " settings");
        Phone.tell("tab " + name);
      });
    }
    tabs.setCurrentTab(0);
    return column(app, tabs, page);
  }

  private static View advanced(Activity app) {
    Button reset = button(app, "Reset");
    reset.setVisibility(View.GONE);
    Button opener = button(app, "Advanced");
    opener.setAccessibilityDelegate(new View.AccessibilityDelegate() {
      @Override
      public void onInitializeAccessibilityNodeInfo(View host, AccessibilityNodeInfo node) {
        super.onInitializeAccessibilityNodeInfo(host, node);
        node.addAction(reset.isShown() ? AccessibilityAction.ACTION_COLLAPSE : AccessibilityAction.ACTION_EXPAND);
      }

      @Override
      public boolean performAccessibilityAction(View host, int action, Bundle arguments) {
        boolean opens = action == AccessibilityNodeInfo.ACTION_EXPAND;
        if (!opens && action != AccessibilityNodeInfo.ACTION_COLLAPSE) {
          return super.performAccessibilityAction(host, action, arguments);
        }
        reset.setVisibility(opens ? View.VISIBLE : View.GONE);
        Phone.tell((opens ? "expanded" : "collapsed") + " Advanced");
        return true;
      }
    });
    return row(app, opener, reset);
  }

  private static View cardAndBin(Activity app) {
    Button card = button(app, "Card");
    Button bin = button(app, "Bin");
    card.setOnTouchListener((view, event) -> {
      Rect box = new Rect();
      bin.getBoundsOnScreen(box);
      if (event.getAction() == MotionEvent.ACTION_UP && box.contains((int) event.getRawX(), (int) event.getRawY())) {
        Phone.tell("dropped Card");
      }
      return true;
    });
    return row(app, card, bin);
  }

  private static View items(Activity app) {
    LinearLayout items = column(app);
    for (int number = 1; number <= 40; ++number) {
      items.addView(button(app, "Item " + number));
    }
    ScrollView scroller = new ScrollView(app);
    scroller.addView(items);
    scroller.setOnScrollChangeListener((view, x, y, oldX, oldY) -> Phone.tell("scrolled"));
    return sized(300, 300, scroller);
  }
}
