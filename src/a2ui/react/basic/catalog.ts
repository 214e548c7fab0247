import { basicCatalog as definitions } from '../../basic/catalog.js'
import { BASIC_CATALOG_ID } from '../../basic/ids.js'
import { defineCatalog } from '../../catalog/catalog.js'
import { Button } from './button.js'
import { ChoicePicker } from './choice-picker.js'
import { Icon } from './icon.js'
import { CheckBox, DateTimeInput, Slider, TextField } from './inputs.js'
import { Card, Column, Divider, List, Row } from './layout.js'
import { AudioPlayer, Image, Video } from './media.js'
import { Modal } from './modal.js'
import { Tabs } from './tabs.js'
import { Text } from './text.js'

/** A2UI's basic catalog, with a view for each component. */
export const basicCatalog = /* @__PURE__ */ defineCatalog({
  id: BASIC_CATALOG_ID,
  extends: definitions,
  // prettier-ignore
  components: [
    Row, Column, List, Card, Divider, Tabs, Modal, Text, Icon, Image, Video, AudioPlayer, Button, TextField,
    CheckBox, ChoicePicker, Slider, DateTimeInput,
  ],
})
