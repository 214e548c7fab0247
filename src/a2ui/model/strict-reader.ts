import type { JsonObject } from '../../json/value.js'
import { findFunction, returnTypeOf, type Prop, type Props } from '../catalog/catalog.js'
import { propsIn } from '../catalog/versions.js'
import { quote, type Report } from '../wire/issues.js'
import { messageOf, type Version } from '../wire/messages.js'
import type { CatalogChoice } from './component.js'
import { Binding } from './expression.js'
import { ValueReader, mix, type RawCall } from './read-value.js'
import { parseTemplate } from './template.js'

/** Also reports what a renderer can draw all the same: a prop from another version, or a call that does not fit. */
export class StrictReader extends ValueReader {
  constructor(
    version: Version,
    report: Report,
    private readonly choice: CatalogChoice,
  ) {
    super(version, report)
  }

  override members(raw: JsonObject, props: Props, at: string, ignored?: RegExp): JsonObject {
    return super.members(raw, propsIn(props, this.version), at, ignored)
  }

  protected override rule(given: JsonObject): JsonObject {
    return given
  }

  protected override args(call: RawCall, prop: Prop, at: string): unknown {
    const { report, choice } = this
    const { name, catalogId = choice.catalogId, args, returnType } = call
    const definition = findFunction(choice.catalogs, catalogId, name)
    if (!definition) {
      if (name !== '@index') report('invalid_value', at, `The catalog has no function ${quote(name)}.`)
      return super.args(call, prop, at)
    }
    const returns = returnTypeOf(definition)
    if (returnType !== undefined && returnType !== returns)
      report('type_mismatch', `${at}.returnType`, `${name} returns ${returns}, not ${quote(returnType)}.`)
    else if (returnType !== undefined && ![returns, 'any', 'action'].includes(prop.type))
      report('type_mismatch', at, `Expected ${prop.type}, but ${name} returns ${returns}.`)
    else if (returns === 'void' && prop.type !== 'action')
      report('type_mismatch', at, `${name} returns nothing, so it belongs in an action.`)
    if (definition.needsOneOf?.every((key) => args[key] === undefined))
      report('missing_required_prop', `${at}.args`, `${name} needs ${definition.needsOneOf.join(' or ')}.`)
    if (name === 'formatString' && typeof args.value === 'string')
      this.template(args.value, `${at}.args.value`)
    return mix(this.members(args, definition.args, `${at}.args`))
  }

  private template(source: string, at: string): void {
    try {
      for (const part of parseTemplate(source))
        if (part instanceof Binding) (this.bindings ??= []).push([part, at])
    } catch (error) {
      this.report('invalid_value', at, messageOf(error))
    }
  }
}
