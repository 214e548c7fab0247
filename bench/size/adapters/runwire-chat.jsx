import { Chat } from 'runwire/ui'
import 'runwire/ui.css'

export const App = () => <Chat url="/agent" />
