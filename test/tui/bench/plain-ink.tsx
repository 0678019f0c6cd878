// The overview as one would first write it in Ink: a state change for each token, and default settings.
import { Box, render, Text, useInput } from 'ink';
import { useEffect, useState } from 'react';
import { token } from './tokens.ts';

const RUNGS = Array.from({ length: 21 }, (_, index) => `I${index + 11}`);

const Pane = ({ title, height, children }) => (
  <Box borderStyle="round" flexDirection="column" height={height} overflow="hidden" flexShrink={0}>
    <Text bold>{title}</Text>
    {children}
  </Box>
);

function Overview() {
  const [streams, setStreams] = useState(Array(8).fill(''));
  const [isUp, setUp] = useState(false);
  useInput((input) => setUp(input === 'k'));
  useEffect(() => {
    let count = 0;
    const timer = setInterval(() => {
      const at = count++;
      setStreams((texts) => texts.map((text, agent) => (text + token(agent, at)).slice(-600)));
    }, 1000 / 60);
    return () => clearInterval(timer);
  }, []);
  return (
    <Box flexDirection="column" height={40}>
      <Text>
        Benchmark <Text color="green">● running GREEN</Text> $0.10 of $50
      </Text>
      <Box>
        <Box flexDirection="column" width={55}>
          <Pane title="Chain" height={24}>
            {RUNGS.map((id) => (
              <Box key={id} justifyContent="space-between">
                <Text inverse={id === (isUp ? 'I30' : 'I31')}>
                  - <Text bold>{id}</Text> Residue class {id.slice(1)}
                </Text>
                <Text dimColor>set-aside</Text>
              </Box>
            ))}
          </Pane>
          <Pane title="Statement of I02" height={8}>
            <Text>It holds for {isUp ? 'FIRST' : 'SECOND'} n.</Text>
          </Pane>
          <Pane title="Ledger" height={6}>
            <Text>
              Next: Prove I03{'\n'}Chain: 0 frozen{'\n'}Spent: 5 calls
            </Text>
          </Pane>
        </Box>
        <Box flexDirection="column" width={65}>
          <Pane title="Needs you: nothing" height={3} />
          <Pane title="Agents" height={11}>
            {streams.map((text, agent) => (
              <Text key={agent} wrap="truncate">
                <Text bold>A{agent}</Text> prover I03 <Text color="cyan">writing</Text>{' '}
                <Text dimColor>{text.slice(-35).replaceAll('\n', ' ')}</Text>
              </Text>
            ))}
          </Pane>
          <Pane title="A0" height={15}>
            <Text>{streams[0]}</Text>
          </Pane>
          <Pane title="What changed" height={9}>
            <Text>{'10:00   I30 set aside: You skipped it\n'.repeat(6)}</Text>
          </Pane>
        </Box>
      </Box>
      <Text>Enter open Tab next : commands / find ! checkpoint ? help q detach</Text>
    </Box>
  );
}

render(<Overview />);
