import { Box, Transform } from 'ink';
import { memo, type ReactNode } from 'react';
import type { Frame, Panel } from './frame.ts';
import { hasColour, isAscii } from './look.ts';

/**
 * Ink measures and cleans the children of a Text again in every frame, which is most of a frame's time.
 * Rows arrive fitted and clean, so each goes in as the transform of one space.
 */
const Row = memo(
  ({ text }: { text: string }): ReactNode => (
    <Transform transform={() => text} accessibilityLabel={text}>
      {' '}
    </Transform>
  ),
);

function Pane({ left, top, width, height, rows, box }: Panel): ReactNode {
  const [first = '', ...rest] = rows;
  return (
    <Box position="absolute" left={left} top={top} width={width} height={height} flexDirection="column">
      <Row text={first} />
      <Box
        flexDirection="column"
        height={height - 1}
        borderStyle={box && (isAscii ? 'classic' : 'round')}
        borderTop={false}
        borderColor={box === 'focused' && hasColour ? 'cyan' : undefined}
        borderDimColor={box === 'plain'}
      >
        {rest.map((text, index) => (
          <Row key={index} text={text} />
        ))}
      </Box>
    </Box>
  );
}

export function FrameView({ width, height, panels }: Frame): ReactNode {
  return (
    <Box width={width} height={height}>
      {panels.map((panel) => (
        <Pane key={panel.id} {...panel} />
      ))}
    </Box>
  );
}
