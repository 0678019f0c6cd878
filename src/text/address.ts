const ARXIV_ID = String.raw`(\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})(v\d+)?`;
const ARXIV = new RegExp(
  String.raw`^(?:arxiv: ?|(?:https?://)?(?:www\.|export\.)?arxiv\.org/(?:abs|pdf|html)/)?${ARXIV_ID}(?:\.pdf)?/?(?:[?#].*)?$`,
  'i',
);
const ARXIV_DOI = /^10\.48550\/arxiv\.(.+)$/i;
const DOI = /^(?:doi: ?|((?:https?:\/\/)?(?:dx\.|www\.)?doi\.org\/))?(10\.\d{4,9}(?:\/|%2F)\S+)$/i;
const OEIS = /^(?:oeis: ?)?(A\d{6})$/i;

function unwrapped(address: string): string {
  return address.trim().replace(/^<(.*)>$/, '$1');
}

function doiOf(address: string): string | undefined {
  const [, resolver, doi] = DOI.exec(address) ?? [];
  if (!resolver || !doi) return doi;
  try {
    return decodeURIComponent(doi.replace(/[?#].*/, ''));
  } catch {
    return doi;
  }
}

/** The identifier with its version, if it has one. A subject class, as in math.NT/0101001, is no part of it. */
function arxivOf(address: string): string | undefined {
  const match = ARXIV.exec(ARXIV_DOI.exec(doiOf(address) ?? '')?.[1] ?? address);
  return match ? `${match[1]}${match[2] ?? ''}`.toLowerCase().replace(/\.[a-z]{2}\//, '/') : undefined;
}

/** The web address to fetch for what a model or a person wrote. An arXiv reference means the paper, not its abstract. */
export function webAddress(written: string): string {
  const address = unwrapped(written);
  const arxiv = arxivOf(address);
  if (arxiv) return `https://arxiv.org/${address.includes('/html/') ? 'html' : 'pdf'}/${arxiv}`;
  if (/^https?:\/\//i.test(address)) return address;
  if (/^[a-z\d.-]+\.[a-z]{2,}(\/|$)/i.test(address)) return `https://${address}`;
  const doi = doiOf(address);
  if (doi) return `https://doi.org/${encodeURIComponent(doi).replaceAll('%2F', '/')}`;
  const sequence = OEIS.exec(address)?.[1];
  return sequence ? `https://oeis.org/${sequence.toUpperCase()}` : address;
}

/** One spelling for each work: `arxiv:ID` (without its version), `doi:DOI`, or a tidied web address. */
function normalAddress(written: string): string {
  const address = unwrapped(written);
  const arxiv = arxivOf(address);
  if (arxiv) return `arxiv:${arxiv.replace(/v\d+$/, '')}`;
  const doi = doiOf(address);
  if (doi) return `doi:${doi.toLowerCase()}`;
  const web = webAddress(address);
  if (!/^https?:/i.test(web) || !URL.canParse(web)) return address;
  const url = new URL(web);
  return `https://${url.host.replace(/^www\./, '')}${url.pathname.replace(/\/$/, '')}${url.search}`;
}

/** Whether two addresses name one work. Two stated versions of an arXiv paper do not, as theorems change. */
export function sameAddress(one: string, other: string): boolean {
  const [first, second] = [one, other].map((address) => arxivOf(unwrapped(address))?.match(/v\d+$/)?.[0]);
  if (first && second && first !== second) return false;
  return one.trim() !== '' && normalAddress(one) === normalAddress(other);
}
