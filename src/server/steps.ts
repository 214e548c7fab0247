import type { Scope } from './scope.js'

/** The open steps of one agent. A name can be open only once, so bodies that overlap share its step. */
export class Steps {
  /** `depth` is how many bodies are inside. */
  private readonly open = new Map<string, { depth: number; finish(): void }>()

  constructor(private readonly scope: Scope) {}

  async run<Value>(name: string, body: () => Value | Promise<Value>): Promise<Value> {
    const step = this.open.get(name) ?? this.start(name)
    step.depth++
    try {
      return await body()
    } finally {
      if (--step.depth === 0) step.finish()
      await this.scope.run.wire.room()
    }
  }

  private start(stepName: string) {
    const { scope, open } = this
    const finish = () => {
      open.delete(stepName)
      if (release()) scope.send({ type: 'STEP_FINISHED', stepName })
    }
    void scope.emit({ type: 'STEP_STARTED', stepName })
    const release = scope.hold(finish)
    const step = { depth: 0, finish }
    open.set(stepName, step)
    return step
  }
}
