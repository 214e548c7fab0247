import type { ServerTool, ServerToolContext } from '../../model/agent/types.js'
import { query } from '../../model/query.js'
import type { Model } from '../../model/types.js'
import { AgentError } from '../../protocol/error.js'
import { publicMessage } from '../../server/private-error.js'
import type { Activity } from '../../server/types.js'
import { A2uiError } from '../toolkit/error.js'
import { toEnvelope } from '../toolkit/operations.js'
import { buildPrompt, describeConversation, type PromptOptions } from '../toolkit/prompt.js'
import { MAX_ATTEMPTS, checkMaxAttempts, generateWithRecovery, type Attempt } from '../toolkit/recover.js'
import { quote } from '../wire/issues.js'
import { withActions } from './action.js'
import { Canvas, openSurfaceActivity, remember, type CanvasOptions, type Target } from './canvas.js'
import { isCatalogContext } from './catalog.js'
import { generateA2uiDefinition, renderA2uiDefinition, type GenerateArguments } from './definitions.js'
import { pickSurface } from './history.js'
import { followRenderCall, readRenderCall } from './render-call.js'
import { toTranscript } from './transcript.js'

export interface A2uiToolOptions
  extends CanvasOptions, Pick<PromptOptions, 'role' | 'workflow' | 'design' | 'schemas' | 'examples'> {
  /** The model that writes surfaces. The default is the agent's. */
  model?: Model
  /** The default is 3. */
  maxAttempts?: number
  onAttempt?: (attempt: Attempt) => unknown
}

function chooseTarget(canvas: Canvas, { intent, target_surface_id: given }: GenerateArguments): Target {
  const id = given || undefined
  const found = pickSurface(canvas.surfaces, id)
  const prior = found?.deleted ? undefined : found
  if (intent !== 'update') return canvas.target(intent === undefined && id ? prior : undefined)
  if (prior) return canvas.target(prior)
  const live = canvas.surfaces.filter((each) => !each.deleted).map((each) => quote(each.surfaceId))
  const advice = live.length > 0 ? `Name one of ${live.join(', ')}, or create one.` : 'Create one.'
  throw new AgentError('agent', `There is no surface ${id ? `${quote(id)} ` : ''}to update. ${advice}`)
}

/** One attempt: asks for a `render_a2ui` call, and paints it as it arrives. */
async function render(
  { run, model, signal }: ServerToolContext,
  request: { system: string; prompt: string },
  target: Target,
  activity: Activity<object>,
) {
  const { name } = renderA2uiDefinition
  const options = { system: request.system, tools: [renderA2uiDefinition], toolChoice: { name }, signal }
  const follow = followRenderCall(target)
  let callId: string | undefined
  let args: string | undefined
  let words = ''
  for await (const event of query(model, request.prompt, { ...options, streamArguments: true })) {
    if (event.type === 'text') words += event.delta
    else if (event.type === 'tool_call' && event.name === name) args ??= event.arguments
    else if (event.type === 'tool_call_delta' && event.name === name && event.id === (callId ??= event.id)) {
      const messages = follow(event.delta)
      if (messages) await activity.update(toEnvelope(messages))
    } else if (event.type === 'finish' && event.usage) run.addUsage(event.usage)
  }
  // A model that cannot be made to call a tool often writes the arguments as its reply.
  args ??= /^\s*[`{]/.test(words) ? words : undefined
  if (args === undefined) throw new A2uiError('parse', `The reply has no call to ${name}.`)
  return readRenderCall(args, target)
}

async function generate(args: GenerateArguments, context: ServerToolContext, options: A2uiToolOptions) {
  const { run, toolCallId, signal } = context
  const { maxAttempts = MAX_ATTEMPTS } = options
  const target = chooseTarget(new Canvas(run.input, options), args)
  const { catalog, version, existing, prior, surfaceId } = target
  const system = buildPrompt({ ...options, catalog, version, output: 'tool', surface: prior })
  const task = `## Task:\n${prior ? 'Change' : 'Draw'} the surface ${JSON.stringify(surfaceId)}. ${args.changes ?? ''}`
  const activity = openSurfaceActivity(run, toolCallId, { status: 'building' })
  try {
    const outcome = await generateWithRecovery({
      prompt: `${describeConversation(toTranscript(context.messages))}\n\n${task.trim()}`,
      generate: (prompt) => render(context, { system, prompt }, target, activity),
      async onAttempt(record) {
        const { ok, attempt, errors } = record
        if (!ok && attempt < maxAttempts)
          await activity.update({ status: 'retrying', attempt: attempt + 1, maxAttempts, errors })
        await options.onAttempt?.(record)
      },
      catalogs: [catalog],
      existing,
      maxAttempts,
      signal,
    })
    if (!outcome.ok) {
      const { error, code, attempts } = outcome
      await activity.update({ status: 'failed', error, attempts, maxAttempts })
      return { error, code, attempts }
    }
    const envelope = toEnvelope(outcome.messages)
    remember(run, outcome.messages)
    await activity.update(envelope)
    return envelope
  } catch (error) {
    const why = publicMessage(error, 'The surface could not be made.')
    if (!signal.aborted) await activity.update({ status: 'failed', error: why })
    throw error
  }
}

/**
 * Gives `modelAgent` generated UI. The agent's model asks for a surface in words; a second request writes it for the
 * client's catalog, painted as it arrives and asked again if it is not valid. The model is told of each action.
 *
 * @example
 * modelAgent({ model, tools: [a2uiTool()] })
 */
export function a2uiTool(options: A2uiToolOptions = {}): ServerTool<GenerateArguments> {
  checkMaxAttempts(options.maxAttempts ?? MAX_ATTEMPTS)
  return {
    ...generateA2uiDefinition,
    // Only the request that writes a surface needs the catalog, which is thousands of tokens.
    prepare: async ({ messages, context }, { run }) => ({
      messages: await withActions(run, messages),
      context: context.filter((entry) => !isCatalogContext(entry)),
    }),
    async execute(args, context) {
      try {
        return await generate(args, { ...context, model: options.model ?? context.model }, options)
      } catch (error) {
        const isClientFault = error instanceof A2uiError && error.code === 'catalog'
        throw isClientFault ? new AgentError('agent', error.message) : error
      }
    },
  }
}
