// The plain values of the AccessibilityTree API.

export enum AriaRole {
  Alert,
  AlertDialog,
  Application,
  Article,
  Audio,
  Banner,
  Blockquote,
  Button,
  Caption,
  Cell,
  Checkbox,
  Code,
  ColumnHeader,
  Combobox,
  Complementary,
  ContentInfo,
  Definition,
  Deletion,
  Dialog,
  Directory,
  Document,
  Emphasis,
  Feed,
  Figure,
  Form,
  Generic,
  Grid,
  GridCell,
  Group,
  Heading,
  Img,
  Insertion,
  Link,
  List,
  ListItem,
  Listbox,
  Log,
  Main,
  Mark,
  Marquee,
  Math,
  Menu,
  MenuBar,
  MenuItem,
  MenuItemCheckbox,
  MenuItemRadio,
  Meter,
  Navigation,
  Note,
  Option,
  Paragraph,
  Password,
  Presentation,
  ProgressBar,
  Radio,
  RadioGroup,
  Region,
  Row,
  RowGroup,
  RowHeader,
  Scrollbar,
  Search,
  Searchbox,
  Separator,
  Slider,
  SpinButton,
  Status,
  Strong,
  Subscript,
  Suggestion,
  Superscript,
  Switch,
  Tab,
  Table,
  TabList,
  TabPanel,
  Term,
  Text,
  Textbox,
  Time,
  Timer,
  Toolbar,
  Tooltip,
  Tree,
  TreeItem,
  Treegrid,
  Video,
  Window,
}

export enum TraversalOrder {
  DepthFirst,
  BreadthFirst,
}

export enum FocusPolicy {
  DoNotSteal,
  Steal,
}

export enum Visibility {
  Hidden,
  Show,
}

// simulang's have no names under their numbers, and scripts list their members with Object.keys.
for (const members of [AriaRole, TraversalOrder, FocusPolicy, Visibility]) {
  for (const key of Object.keys(members)) if (/^\d/.test(key)) Reflect.deleteProperty(members, key);
  Object.freeze(members);
}

/** In pixels of the screen, or of a page's viewport. `right` and `bottom` lie just outside it. */
export interface BoundingBox {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** A copy of an element as it was. A string is empty where there is none. */
export interface AccessibilityNodeJs {
  role: AriaRole;
  name: string;
  /** An Android view's class, or the tag of a page's element where its role does not say. */
  className: string;
  /** The role in the platform's words. */
  localizedControlType: string;
  description: string;
  /** Its role, name and value, and where it stands. `findByDescription` takes it. */
  overallDescription: string;
  /** Its placeholder, or else its description. */
  helpText: string;
  /** Masked in a field that is known to hold a password. */
  value: string;
  /** AT-SPI's accessible id, Android's resource id, or a page element's `id` or `data-testid`. */
  automationId: string;
  isEnabled: boolean;
  /** All 0 where it has none. */
  boundingBox: BoundingBox;
  /** Empty but in a snapshot. */
  children: AccessibilityNodeJs[];
  refId: number;
}
