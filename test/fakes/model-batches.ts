import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import type { Body } from './model-dialects.ts';

interface Batch {
  id: string;
  createdAt: string;
  request: { custom_id: string; params: Body };
  headers: IncomingHttpHeaders;
  result?: Body;
}

/** Anthropic's Message Batches. A batch is run at the first look at it, unless the queue is held. */
export function batchQueue(now: () => number, run: (params: Body, headers: IncomingHttpHeaders) => Promise<unknown>) {
  const queue = {
    all: [] as Batch[],
    isHeld: false,
    /** For so many submissions, the batch is made (`after`) or not (`before`) and the connection breaks. */
    breaks: { before: 0, after: 0 },
    /** Where the batches say that their results are, if not here. */
    resultsOrigin: undefined as string | undefined,
    serve,
  };

  const described = ({ id, createdAt, result }: Batch, host: string | undefined) => ({
    id,
    type: 'message_batch',
    created_at: createdAt,
    processing_status: result ? 'ended' : 'in_progress',
    request_counts: {
      processing: 0,
      succeeded: 0,
      errored: 0,
      canceled: 0,
      expired: 0,
      [result?.type ?? 'processing']: 1,
    },
    results_url: result ? `${queue.resultsOrigin ?? `http://${host}`}/v1/messages/batches/${id}/results` : null,
  });

  async function serve(request: IncomingMessage, response: ServerResponse) {
    const { headers, method } = request;
    const [id, action] = new URL(request.url, 'http://here').pathname.split('/').slice(4);
    const answer = (status: number, body: unknown, type = 'application/json') =>
      void response
        .writeHead(status, { 'content-type': type, date: new Date(now()).toUTCString() })
        .end(`${JSON.stringify(body)}\n`);
    const refuse = (status: number, type: string) => answer(status, { type: 'error', error: { type, message: type } });
    if (!id && method === 'GET') {
      const data = queue.all.toReversed().map((batch) => described(batch, headers.host));
      return answer(200, { data, has_more: false });
    }
    if (!id) {
      const [only] = ((await json(request)) as Body).requests;
      if (!/^[\w-]{1,64}$/.test(only.custom_id)) return refuse(400, 'invalid_request_error');
      if (queue.breaks.before-- > 0) return void response.destroy();
      const batch = {
        id: `msgbatch_${queue.all.length}`,
        createdAt: new Date(now()).toISOString(),
        request: only,
        headers,
      };
      queue.all.push(batch);
      return queue.breaks.after-- > 0 ? void response.destroy() : answer(200, described(batch, headers.host));
    }
    const batch = queue.all.find((one) => one.id === id);
    if (!batch) return refuse(404, 'not_found_error');
    if (action === 'cancel') batch.result ??= { type: 'canceled' };
    if (!queue.isHeld) batch.result ??= await run(batch.request.params, batch.headers);
    if (action !== 'results') return answer(200, described(batch, headers.host));
    return answer(200, { custom_id: batch.request.custom_id, result: batch.result }, 'application/x-jsonl');
  }

  return queue;
}
