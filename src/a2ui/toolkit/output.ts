import type { JsonObject } from '../../json/value.js'
import type { AgentMessage, ComponentMessage, Version } from '../wire/messages.js'
import type { Part } from './error.js'

/** The parts of one call to a stream parser, with neighbours of one kind joined. */
export class Output {
  private parts: Part[] = []
  /** The last message, if it is one of components, and where each id is in it. */
  private batch: { surfaceId: string; components: JsonObject[]; places: Map<unknown, number> } | undefined

  take(): Part[] {
    const { parts } = this
    this.parts = []
    this.batch = undefined
    return parts
  }

  text(text: string): void {
    this.batch = undefined
    this.parts.push({ text })
  }

  message(message: object): void {
    this.batch = undefined
    const list = this.parts.at(-1)?.a2ui
    if (list) list.push(message as AgentMessage)
    else this.parts.push({ a2ui: [message as AgentMessage] })
  }

  component(surfaceId: string, version: Version, component: JsonObject): void {
    if (this.batch?.surfaceId !== surfaceId) {
      const components: ComponentMessage[] = []
      this.message({ version, updateComponents: { surfaceId, components } })
      this.batch = { surfaceId, components, places: new Map() }
    }
    const { components, places } = this.batch
    if (!places.has(component.id)) places.set(component.id, components.length)
    components[places.get(component.id)!] = component
  }
}
