import { BASIC_CATALOG_ID, basicCatalog, type AgentMessage, type ComponentMessage } from 'runwire/a2ui'

/** The messages for one surface whose root is a Column of the components that no other contains. */
export function surface(components: ComponentMessage[], data: object = {}): AgentMessage[] {
  const others = JSON.stringify(components.map(({ id: _id, ...props }) => props))
  const children = components.map(({ id }) => id).filter((id) => !others.includes(`"${id}"`))
  const all = [{ id: 'root', component: 'Column', children }, ...components]
  return [
    { version: 'v0.9', createSurface: { surfaceId: 'story', catalogId: BASIC_CATALOG_ID } },
    { version: 'v0.9', updateComponents: { surfaceId: 'story', components: all } },
    { version: 'v0.9', updateDataModel: { surfaceId: 'story', value: data } },
  ]
}

const make =
  (component: string) =>
  (id: string, props: object = {}) => ({ id, component, ...props })
const text = (id: string, value: unknown, variant?: string) => make('Text')(id, { text: value, variant })
const row = (id: string, children: string[], props: object = {}) => make('Row')(id, { children, ...props })
const button = (id: string, label: string, props: object = {}) => [
  make('Button')(id, { child: `${id}-label`, action: { event: { name: `press_${id}` } }, ...props }),
  text(`${id}-label`, label),
]
const check = (call: string, args: object, message: string) => ({ condition: { call, args }, message })
const options = (...labels: string[]) => labels.map((label) => ({ label, value: label.toLowerCase() }))

const PICTURE = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 300 180" width="300" height="180"><path fill="#bfe0f5" d="M0 0h300v180H0z"/><circle cx="210" cy="55" r="22" fill="#ffd166"/><path fill="#4f8a6b" d="M0 180 90 70l70 75 40-35 100 70z"/></svg>',
)}`
/** A WAV file with no samples. */
const SILENCE = 'data:audio/wav;base64,UklGRiQAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQAAAAA='

const iconNames = basicCatalog.components.Icon.props.name.anyOf[0].enum
const iconRows = Array.from({ length: 8 }, (_, at) => iconNames.slice(at * 8, at * 8 + 8))

/** One surface for each component of the basic catalog. */
export const samples = {
  Text: surface([
    ...['h1', 'h2', 'h3', 'h4', 'h5'].map((variant, at) =>
      text(`heading-${at}`, `Heading ${at + 1}`, variant),
    ),
    text('prose', 'Body text with **bold**, *italics* and `code`.\n\n- A list\n- of two'),
    text('small', 'A caption', 'caption'),
  ]),
  Image: surface([
    row('sizes', ['as-icon', 'as-avatar', 'as-smallFeature', 'as-mediumFeature'], { align: 'end' }),
    ...['icon', 'avatar', 'smallFeature', 'mediumFeature', 'header'].map((variant) =>
      make('Image')(`as-${variant}`, { url: PICTURE, description: 'Hills', fit: 'cover', variant }),
    ),
    make('Image')('remote', { url: 'https://images.example/map.png', description: 'A map' }),
  ]),
  Icon: surface([
    ...iconRows.map((names, at) =>
      row(
        `row-${at}`,
        names.map((name) => `icon-${name}`),
      ),
    ),
    ...iconNames.map((name) => make('Icon')(`icon-${name}`, { name, accessibility: { label: name } })),
  ]),
  Video: surface([
    make('Video')('film', { url: 'https://video.example/tour.mp4', accessibility: { label: 'A tour' } }),
  ]),
  AudioPlayer: surface([make('AudioPlayer')('sound', { url: SILENCE, description: 'A moment of silence' })]),
  Row: surface([
    row('total', ['left', 'right'], { justify: 'spaceBetween' }),
    text('left', 'Total'),
    text('right', '**$42.00**'),
  ]),
  Column: surface([
    make('Column')('stack', { children: ['big', 'under'], align: 'center' }),
    text('big', '8,204', 'h2'),
    text('under', 'steps today', 'caption'),
  ]),
  List: surface(
    [
      make('List')('steps', { children: { componentId: 'step', path: '/steps' }, listStyle: 'ordered' }),
      text('step', { path: 'what' }),
    ],
    { steps: [{ what: 'Boil the water' }, { what: 'Warm the pot' }, { what: 'Steep for four minutes' }] },
  ),
  Card: surface([make('Card')('frame', { child: 'inside' }), text('inside', 'A card holds one child.')]),
  Tabs: surface([
    make('Tabs')('pages', {
      tabs: [
        { title: 'Overview', child: 'first' },
        { title: 'Reviews', child: 'second' },
      ],
    }),
    text('first', 'A kettle that knows five temperatures.'),
    text('second', 'Nobody has reviewed it yet.'),
  ]),
  Modal: surface([
    make('Modal')('dialog', { trigger: 'open', content: 'terms' }),
    ...button('open', 'Read the terms'),
    text('terms', 'Bookings may be cancelled up to a day before.'),
  ]),
  Divider: surface([text('above', 'Above'), make('Divider')('rule'), text('below', 'Below')]),
  Button: surface([
    row('buttons', ['save', 'cancel', 'skip', 'locked']),
    ...button('save', 'Save', { variant: 'primary' }),
    ...button('cancel', 'Cancel'),
    ...button('skip', 'Skip', { variant: 'borderless' }),
    ...button('locked', 'Publish', { checks: [{ condition: false, message: 'Save first.' }] }),
  ]),
  TextField: surface([
    make('TextField')('address', {
      label: 'Email',
      value: { path: '/email' },
      checks: [check('email', { value: { path: '/email' } }, 'Enter an email address.')],
    }),
    make('TextField')('secret', { label: 'Password', variant: 'obscured', value: { path: '/password' } }),
    make('TextField')('age', { label: 'Age', variant: 'number', value: { path: '/age' } }),
    make('TextField')('notes', { label: 'Notes', variant: 'longText', value: { path: '/notes' } }),
  ]),
  CheckBox: surface([make('CheckBox')('news', { label: 'Send me news', value: { path: '/news' } })], {
    news: true,
  }),
  ChoicePicker: surface(
    [
      make('ChoicePicker')('size', {
        label: 'Size',
        options: options('Small', 'Large'),
        value: { path: '/size' },
      }),
      make('ChoicePicker')('extras', {
        label: 'Extras',
        options: options('Olives', 'Basil', 'Chilli'),
        value: { path: '/extras' },
        variant: 'multipleSelection',
        displayStyle: 'chips',
        filterable: true,
      }),
    ],
    { size: ['large'], extras: ['basil'] },
  ),
  Slider: surface([make('Slider')('volume', { label: 'Volume', max: 11, value: { path: '/volume' } })], {
    volume: 7,
  }),
  DateTimeInput: surface(
    [
      make('DateTimeInput')('when', {
        label: 'Arrival',
        enableDate: true,
        enableTime: true,
        value: { path: '/when' },
      }),
    ],
    { when: '2027-03-14T19:30:00Z' },
  ),
} satisfies Record<keyof typeof basicCatalog.components, AgentMessage[]>

export const greeting = surface(
  [
    make('TextField')('who', { label: 'Name', value: { path: '/name' } }),
    text('echo', { call: 'formatString', args: { value: 'Hello, ${/name}!' } }),
    ...button('greet', 'Greet', {
      variant: 'primary',
      action: { event: { name: 'hello', context: { to: { path: '/name' } } } },
    }),
  ],
  { name: 'Ada' },
)

export const faulty = surface([
  text('fine', 'The rest of the surface stays.'),
  make('Sparkline')('unknown'),
  make('Card')('orphaned', { child: 'never-sent' }),
])
