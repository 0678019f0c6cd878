import type { Page, Route, Sight } from '../page.ts';
import type { Watch } from '../watch.ts';
import { callPage, exactPage, taskPage } from './call.ts';
import { claimPage } from './claim.ts';
import { conversationPage, entryPage } from './conversation.ts';
import { diffPage } from './diff.ts';
import { gatePage } from './gate.ts';
import { helpPage } from './help.ts';
import { lanesPage } from './lanes.ts';
import { cardPage, libraryPage } from './library.ts';
import { callsPage, chainPage, newsPage, spendingPage } from './lists.ts';
import { notebookPage } from './notebook.ts';
import { overviewPage } from './overview.ts';
import { itemPage, treePage } from './paper.ts';
import { bundlePage, findingPage, passPage, proofPage } from './proof.ts';
import { searchPage } from './search.ts';
import { rootStepsPage, supportPage } from './support.ts';

const WHOLE = {
  chain: chainPage,
  calls: callsPage,
  spending: spendingPage,
  news: newsPage,
  library: libraryPage,
  notebook: notebookPage,
  'root-steps': rootStepsPage,
  tree: treePage,
  conversation: conversationPage,
};
const BY_ID = {
  claim: claimPage,
  proof: proofPage,
  bundle: bundlePage,
  diff: diffPage,
  gate: gatePage,
  card: cardPage,
  item: itemPage,
  entry: entryPage,
  call: callPage,
  task: taskPage,
};

export function pageFor(route: Route, watch: Watch, sight: Sight): Page {
  switch (route.page) {
    case 'overview':
      return overviewPage(watch, sight);
    case 'lanes':
      return lanesPage(watch, sight);
    case 'help':
      return helpPage(sight.size.width);
    case 'search':
      return searchPage(watch, route, sight.size.width);
    case 'support':
      return supportPage(watch, route.id);
    case 'pass':
      return passPage(watch, route.proofId, route.id);
    case 'finding':
      return findingPage(watch, route.proofId, route.id);
    case 'prompt':
    case 'reply':
      return exactPage(watch, route.id, route.page);
    default:
      return 'id' in route ? BY_ID[route.page](watch, route.id) : WHOLE[route.page](watch);
  }
}
