import { Markdown } from '../../../markdown/markdown.js'
import { Text as definition } from '../../basic/components.js'
import { defineBasic } from '../define.js'
import { named } from './named.js'

const HEADING = /^#{1,6} +/

export const Text = /* @__PURE__ */ defineBasic(definition, ({ props: { text, variant }, root, aria }) => {
  const shared = { className: 'rw-a2ui-text', 'data-variant': variant, ...root }
  if (variant !== 'body' && variant !== 'caption') {
    // An empty heading, whose data has not come yet, would be announced as one.
    const Heading = text ? variant : 'div'
    return (
      <Heading {...shared} {...aria}>
        <Markdown inline text={text.replace(HEADING, '')} />
      </Heading>
    )
  }
  // A lone line such as "1." or "- $5" is a value, and not the start of a list.
  const inline = !text.includes('\n') && !HEADING.test(text)
  return <Markdown inline={inline} text={text} {...shared} {...named(aria)} />
})
