import type { FetchFailure } from '../shared';

const EXPLANATIONS: Record<FetchFailure, string> = {
  notPublic:
    'it is not a public http(s) address. To allow its host, add it to outbound.allowedHosts',
  timeout: 'the server took too long to answer',
  unreachable: 'the server could not be reached',
  tooLarge: 'the answer is too large',
  redirects: 'it redirects too many times',
};

export class FetchError extends Error {
  constructor(readonly failure: FetchFailure) {
    super(EXPLANATIONS[failure]);
  }
}
