import { member } from '../../json/value.js'
import type { ComponentDefinition, FunctionDefinition } from '../catalog/catalog.js'
import { basicCatalog } from './catalog.js'

/** What a model is told of the basic catalog. It is kept apart, so that a page that only draws does not carry it. */
const DESCRIPTIONS: Record<string, string> = {
  Text: 'Text, with simple Markdown.',
  Image: 'A picture. Its description is the alternative text.',
  Row: 'Children side by side.',
  Column: 'Children from top to bottom.',
  List: 'Children that scroll, usually from a template.',
  Card: 'A frame around one child. Put several in a Column first.',
  Modal: 'Shows its trigger, and its content in a dialog once the trigger is pressed.',
  Button: 'Its label is a child, usually a Text. A failed check disables it.',
  TextField: 'Bind its value to a path to receive what is typed.',
  ChoicePicker: 'Its value is always an array of the chosen values.',
  DateTimeInput: 'Its value, min and max are ISO 8601.',
  formatString: 'Fills in ${/path} and ${name(argument: value)}.',
  formatDate: 'Formats ISO 8601 text by a pattern such as "EEEE, MMM d yyyy, h:mm a".',
}

/** A definition's own description, or the basic one if it is, or restyles, a part of the basic catalog. */
export function descriptionOf(definition: ComponentDefinition | FunctionDefinition): string | undefined {
  const { name, description } = definition
  const isBasic =
    'props' in definition
      ? definition.props === member(member(basicCatalog.components, name), 'props')
      : definition.args === member(member(basicCatalog.functions, name), 'args')
  return description ?? (isBasic ? DESCRIPTIONS[name] : undefined)
}
