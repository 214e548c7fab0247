import type { JsonObject } from '../../json/value.js'
import type { AnyTool, Tool } from '../../protocol/tool.js'
import type { Agent, RunContext } from '../../server/types.js'
import { declareToModel } from '../model.js'
import { expect, isCount } from '../settings.js'
import { callIdsOf } from '../turns.js'
import type { FinishReason, TurnEnd } from '../types.js'
import { createApprovals } from './approvals.js'
import { forwardReply } from './forward.js'
import { preparePrompt, writeSystem } from './prompt.js'
import { resumeApprovals } from './resume.js'
import { ToolRunner } from './tool-runner.js'
import type { ModelAgentOptions, ServerTool } from './types.js'

/** Why none of a reply's calls may run, if so. */
function whyUnfit({ finish: { reason, rawReason } }: TurnEnd): string | undefined {
  if (reason === 'length') return 'The reply was cut off by the token limit, so the tool did not run.'
  if (reason === 'content_filter' || reason === 'other')
    return `The reply ended with "${rawReason}", so the tool did not run.`
  return undefined
}

function indexTools(tools: readonly ServerTool<unknown>[]) {
  const byName = new Map(tools.map((tool) => [tool.name, tool]))
  expect(byName.size === tools.length, 'Two of the tools have the same name.')
  return byName
}

/** Asks the model and runs its calls until it is done, or the client is needed. Gives the reason that it ended. */
async function converse(
  runner: ToolRunner,
  system: string,
  frontendTools: AnyTool[],
  { maxToolRounds = 5, reasoning }: ModelAgentOptions,
): Promise<FinishReason | 'max_tool_iterations'> {
  const { run, model, messages } = runner.context
  const serverTools = [...runner.tools.values()] as AnyTool[]
  const tools = [...serverTools, ...frontendTools]
  const forClient = new Set(
    [...serverTools.filter((tool) => !tool.execute), ...frontendTools].map(({ name }) => name),
  )
  // `prepare` may have trimmed the history, but an id must be new to the whole thread.
  const takenCallIds = callIdsOf(run.input.messages)
  const request = { system, messages, tools, reasoning, takenCallIds, signal: run.signal }

  for (let round = 0; ; round++) {
    const end = await forwardReply(run, model, request, (name, toolCallId) => {
      const tool = runner.tools.get(name)
      return tool?.onArguments && ((partial) => tool.onArguments!(partial, runner.contextFor(toolCallId)))
    })
    const { calls, finish } = end
    if (finish.usage) run.addUsage(finish.usage)
    messages.push(...finish.messages)

    const own = calls.filter((call) => !forClient.has(call.name) || !call.args)
    const goesOn = own.length > 0 || finish.rawReason === 'pause_turn'
    const capped = goesOn && round >= maxToolRounds
    const unfit = whyUnfit(end)
    const refusal =
      unfit ?? (capped && `The limit of ${maxToolRounds} tool rounds was reached, so the tool did not run.`)
    // A call with no result would be run by the client.
    if (refusal) for (const call of calls) await runner.refuse(call, refusal)
    if (!goesOn || (unfit && finish.rawReason !== 'pause_turn')) return finish.reason
    if (capped) return 'max_tool_iterations'
    if (refusal) continue

    for (const call of own)
      if (!call.args)
        await runner.refuse(call, 'The arguments are not one whole JSON object, so the tool did not run.')
    const whole = own.filter((call) => call.args)
    const asks = await runner.runAll(whole, { approved: false })
    if (asks || own.length < calls.length) return 'tool_calls'
  }
}

/**
 * An agent that answers with a model. Server tools run in a loop while text streams, and calls to the client's tools
 * are handed to it. Make it once, and not for each request: it holds the secret that signs its approvals.
 *
 * @example
 * export const POST = createHandler(modelAgent({ model, system: 'Be brief.', tools: [search] }))
 */
export function modelAgent<State = JsonObject, User = unknown>(
  typed: ModelAgentOptions<State, User>,
): Agent<State, User> {
  // The types of state and user matter only to the app's own callbacks.
  const options = typed as unknown as ModelAgentOptions
  const { model: givenModel, system: givenSystem = '', tools: givenTools = [], maxToolRounds = 0 } = options
  expect(
    typeof givenModel === 'function' || typeof givenModel?.stream === 'function',
    'model must come from createModel.',
  )
  expect(maxToolRounds === Infinity || isCount(maxToolRounds, 0), 'maxToolRounds must be a whole number.')
  if (typeof givenTools !== 'function')
    for (const tool of indexTools(givenTools).values()) declareToModel(tool as AnyTool)
  const approvals = createApprovals(options.approvals)

  async function agent(run: RunContext) {
    const model = typeof givenModel === 'function' ? await givenModel(run) : givenModel
    const system = typeof givenSystem === 'function' ? await givenSystem(run) : givenSystem
    const tools = typeof givenTools === 'function' ? await givenTools(run) : givenTools
    const parts = await preparePrompt({ run, model }, system, tools, options)
    const runner = new ToolRunner(
      { run, model, messages: [...parts.messages] },
      indexTools(tools),
      approvals,
      options,
    )
    // A client cannot take over the name of a server tool.
    const declared = parts.frontendTools.filter(({ name }) => !runner.tools.has(name))
    const frontendTools = [...new Map(declared.map((tool) => [tool.name, tool])).values()].map(
      ({ name, description, parameters }) => ({
        name,
        description,
        jsonSchema: parameters as Tool['jsonSchema'],
      }),
    )
    await resumeApprovals(runner)
    run.setMetadata({ finishReason: await converse(runner, writeSystem(parts), frontendTools, options) })
  }
  return agent as unknown as Agent<State, User>
}

/** `defineTool` for a tool that only `modelAgent` runs, and that uses its run, its model or its other seams. */
export const defineServerTool = <Args = JsonObject, Result = unknown, State = JsonObject, User = unknown>(
  tool: ServerTool<Args, Result, State, User>,
): ServerTool<Args, Result, State, User> => tool
