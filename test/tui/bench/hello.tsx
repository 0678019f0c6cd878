import { render, Text } from 'ink';

render(<Text>Hello</Text>, { interactive: true });
