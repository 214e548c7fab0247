import { defineCatalog, type Catalog } from '../catalog/catalog.js'
import {
  AudioPlayer,
  Button,
  Card,
  CheckBox,
  ChoicePicker,
  Column,
  DateTimeInput,
  Divider,
  Icon,
  Image,
  List,
  Modal,
  Row,
  Slider,
  Tabs,
  Text,
  TextField,
  Video,
} from './components.js'
import { basicFunctions, capitalize } from './functions.js'
import { BASIC_CATALOG_ALIASES, BASIC_CATALOG_ID } from './ids.js'

/** A2UI's basic catalog, for every version. It describes the components and draws nothing. */
export const basicCatalog = /* @__PURE__ */ defineCatalog({
  id: BASIC_CATALOG_ID,
  aliases: BASIC_CATALOG_ALIASES,
  // prettier-ignore
  components: [
    Text, Image, Icon, Video, AudioPlayer, Row, Column, List, Card, Tabs, Modal, Divider, Button, TextField,
    CheckBox, ChoicePicker, Slider, DateTimeInput,
  ],
  functions: basicFunctions,
})

const minimalCatalog = /* @__PURE__ */ defineCatalog({
  id: 'https://a2ui.org/specification/v0_9/catalogs/minimal/catalog.json',
  aliases: [
    'https://a2ui.org/specification/v0_9/minimal_catalog.json',
    'https://a2ui.org/specification/v0_9/catalogs/minimal/minimal_catalog.json',
  ],
  components: [Text, Row, Column, Button, TextField],
  functions: [capitalize],
})

export const DEFAULT_CATALOGS: readonly Catalog[] = [basicCatalog, minimalCatalog]
