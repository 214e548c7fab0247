import { App as Chat } from './ai-sdk.jsx'

// The value that its documentation suggests.
export const App = (props) => <Chat {...props} throttle={50} />
