import type { ComponentDefinition } from '../catalog/catalog.js'

// Plain literals with no spreads or calls, so that a bundler drops each one that an app does not use.

const text = { type: 'string' } as const
const requiredText = { type: 'string', required: true } as const
const textSinceV1 = { type: 'string', versions: { 'v0.9': false } } as const
const flag = { type: 'boolean', literal: true, default: false } as const
const child = { type: 'child', required: true } as const
const children = { type: 'children', required: true } as const
const align = {
  type: 'string',
  literal: true,
  enum: ['start', 'center', 'end', 'stretch'],
  default: 'stretch',
} as const
const justify = {
  type: 'string',
  literal: true,
  enum: ['start', 'center', 'end', 'spaceBetween', 'spaceAround', 'spaceEvenly', 'stretch'],
  default: 'start',
} as const

// prettier-ignore
export const ICON_NAMES = [
  'accountCircle', 'add', 'arrowBack', 'arrowForward', 'attachFile', 'calendarToday', 'call', 'camera', 'check',
  'close', 'delete', 'download', 'edit', 'event', 'error', 'fastForward', 'favorite', 'favoriteOff', 'folder',
  'help', 'home', 'info', 'locationOn', 'lock', 'lockOpen', 'mail', 'menu', 'moreVert', 'moreHoriz',
  'notificationsOff', 'notifications', 'pause', 'payment', 'person', 'phone', 'photo', 'play', 'print', 'refresh',
  'rewind', 'search', 'send', 'settings', 'share', 'shoppingCart', 'skipNext', 'skipPrevious', 'star', 'starHalf',
  'starOff', 'stop', 'upload', 'visibility', 'visibilityOff', 'volumeDown', 'volumeMute', 'volumeOff', 'volumeUp',
  'warning',
] as const

export const Text = {
  name: 'Text',
  props: {
    text: requiredText,
    variant: {
      type: 'string',
      literal: true,
      enum: ['h1', 'h2', 'h3', 'h4', 'h5', 'caption', 'body'],
      default: 'body',
      versions: { '1.0': { enum: ['caption', 'body'] } },
    },
  },
} as const satisfies ComponentDefinition

export const Image = {
  name: 'Image',
  props: {
    url: requiredText,
    description: text,
    fit: {
      type: 'string',
      literal: true,
      enum: ['contain', 'cover', 'fill', 'none', 'scaleDown'],
      default: 'fill',
    },
    variant: {
      type: 'string',
      literal: true,
      enum: ['icon', 'avatar', 'smallFeature', 'mediumFeature', 'largeFeature', 'header'],
      default: 'mediumFeature',
    },
  },
} as const satisfies ComponentDefinition

export const Icon = {
  name: 'Icon',
  props: {
    name: {
      type: 'any',
      required: true,
      anyOf: [
        { type: 'string', enum: ICON_NAMES },
        {
          type: 'object',
          props: {
            svgPath: { type: 'string', required: true, versions: { 'v0.9': { literal: true } } },
          },
        },
      ],
    },
  },
} as const satisfies ComponentDefinition

export const Video = {
  name: 'Video',
  props: { url: requiredText, posterUrl: textSinceV1 },
} as const satisfies ComponentDefinition

export const AudioPlayer = {
  name: 'AudioPlayer',
  props: { url: requiredText, description: text },
} as const satisfies ComponentDefinition

export const Row = {
  name: 'Row',
  props: { children, justify, align },
} as const satisfies ComponentDefinition

export const Column = {
  name: 'Column',
  props: { children, justify, align },
} as const satisfies ComponentDefinition

export const List = {
  name: 'List',
  props: {
    children,
    direction: { type: 'string', literal: true, enum: ['vertical', 'horizontal'], default: 'vertical' },
    align,
    listStyle: {
      type: 'string',
      literal: true,
      enum: ['ordered', 'unordered', 'none'],
      versions: { '1.0': false },
    },
  },
} as const satisfies ComponentDefinition

export const Card = {
  name: 'Card',
  props: { child },
} as const satisfies ComponentDefinition

export const Tabs = {
  name: 'Tabs',
  props: {
    tabs: {
      type: 'array',
      required: true,
      minItems: 1,
      items: { type: 'object', props: { title: requiredText, child } },
    },
  },
} as const satisfies ComponentDefinition

export const Modal = {
  name: 'Modal',
  props: { trigger: child, content: child },
} as const satisfies ComponentDefinition

export const Divider = {
  name: 'Divider',
  props: { axis: { type: 'string', literal: true, enum: ['horizontal', 'vertical'], default: 'horizontal' } },
} as const satisfies ComponentDefinition

export const Button = {
  name: 'Button',
  checkable: true,
  props: {
    child,
    action: { type: 'action', required: true },
    variant: {
      type: 'string',
      literal: true,
      enum: ['default', 'primary', 'borderless'],
      default: 'default',
    },
  },
} as const satisfies ComponentDefinition

export const TextField = {
  name: 'TextField',
  checkable: true,
  props: {
    label: requiredText,
    value: { type: 'string', versions: { '1.0': { required: true } } },
    placeholder: textSinceV1,
    variant: {
      type: 'string',
      literal: true,
      enum: ['shortText', 'longText', 'number', 'obscured'],
      default: 'shortText',
    },
    validationRegexp: { type: 'string', literal: true, versions: { '1.0': false } },
  },
} as const satisfies ComponentDefinition

export const CheckBox = {
  name: 'CheckBox',
  checkable: true,
  props: { label: requiredText, value: { type: 'boolean', required: true } },
} as const satisfies ComponentDefinition

export const ChoicePicker = {
  name: 'ChoicePicker',
  checkable: true,
  props: {
    label: text,
    options: {
      type: 'array',
      required: true,
      literal: true,
      items: {
        type: 'object',
        props: { label: requiredText, value: { type: 'string', required: true, literal: true } },
      },
    },
    value: { type: 'array', required: true, items: text },
    variant: {
      type: 'string',
      literal: true,
      enum: ['mutuallyExclusive', 'multipleSelection'],
      default: 'mutuallyExclusive',
    },
    displayStyle: { type: 'string', literal: true, enum: ['checkbox', 'chips'], default: 'checkbox' },
    filterable: flag,
  },
} as const satisfies ComponentDefinition

export const Slider = {
  name: 'Slider',
  checkable: true,
  props: {
    label: text,
    value: { type: 'number', required: true },
    min: { type: 'number', literal: true, default: 0 },
    max: { type: 'number', literal: true, required: true },
    steps: { type: 'number', literal: true, minimum: 1, versions: { 'v0.9': false } },
  },
} as const satisfies ComponentDefinition

export const DateTimeInput = {
  name: 'DateTimeInput',
  checkable: true,
  props: { label: text, value: requiredText, enableDate: flag, enableTime: flag, min: text, max: text },
} as const satisfies ComponentDefinition
