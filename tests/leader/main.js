// Like SLICC, one page is the leader or a follower, as its URL says.
import { showStatus } from './console.js';
import { follow } from './follower.js';
import { lead } from './leader.js';

const parameters = new URLSearchParams(location.search);
if (parameters.get('cherry') === '1') follow();
else if (parameters.has('ext') && window.chrome?.runtime) lead(parameters.get('ext'));
else showStatus('Not opened by the extension', 'danger');
