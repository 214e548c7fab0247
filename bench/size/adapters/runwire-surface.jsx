import { Surface } from 'runwire/a2ui/react'
import 'runwire/a2ui.css'

export const App = ({ messages }) => <Surface messages={messages} />
