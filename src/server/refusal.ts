/** A request that gets an HTTP error status and no stream. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    private readonly headers?: Record<string, string>,
  ) {
    super(message)
  }

  toResponse(): Response {
    const { status, code, message } = this
    return Response.json(
      { code, message },
      { status, headers: { 'cache-control': 'no-store', ...this.headers } },
    )
  }
}
