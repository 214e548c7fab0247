// @vitest-environment jsdom
import { createEvent, fireEvent, screen } from '@testing-library/react'
import userEvent from '@testing-library/user-event'
import { hold } from 'runwire/testing'
import { describe, expect, it } from 'vitest'
import { button, drawChat, eventually, idle, input, list, press, see, send } from './chat.tsx'

const picture = (name) => new File(['png'], name, { type: 'image/png' })
const transfer = (...files) => ({ files, types: ['Files'] })
const sendable = () => eventually(() => expect(button('Send').getAttribute('aria-disabled')).toBeNull())

describe('the composer', () => {
  it('sends on Enter, breaks the line on Shift+Enter, and sends no blank message', async () => {
    const { transport } = drawChat(['Ok'])
    await send(' ')
    await send(' one{Shift>}{Enter}{/Shift}two ')
    await see('Ok')
    expect(transport.requests.map(({ messages }) => messages[0].content)).toEqual(['  one\ntwo'])
    expect(input().value).toBe('')
  })

  it.each([{ isComposing: true }, { keyCode: 229 }])(
    'leaves the Enter of an input method alone: %o',
    async (marks) => {
      const { thread } = drawChat([])
      await userEvent.type(input(), 'にほん')
      expect(fireEvent.keyDown(input(), { key: 'Enter', ...marks })).toBe(true)
      expect([thread.getSnapshot().messages, input().value]).toEqual([[], 'にほん'])
    },
  )

  it('does not stop the run on the second half of a double click', async () => {
    const { thread } = drawChat([hold()])
    await send('Hi')
    fireEvent.click(button('Stop'), { detail: 2 })
    expect(thread.getSnapshot().status).toBe('submitted')
  })

  it('queues messages during a run, and lets one be removed', async () => {
    const { transport } = drawChat([[hold(), 'First'], 'Second'])
    await send('One')
    await send('Two')
    await send('Three')
    await press('Remove Two')
    transport.release()
    await see('OneFirstThreeSecond')
    expect([input().value, screen.queryByRole('alert')]).toEqual(['', null])
  })

  it('attaches picked, pasted and dropped files, and keeps them through an edit', async () => {
    const { transport, container } = drawChat(['Ok', 'Again'])
    await userEvent.upload(container.querySelector('[type=file]'), [
      picture('picked.png'),
      picture('unwanted.png'),
    ])
    fireEvent.paste(input(), { clipboardData: transfer(picture('pasted.png')) })
    expect(fireEvent.drop(list(), { dataTransfer: transfer(picture('dropped.png')) })).toBe(false)
    await press('Remove unwanted.png')
    await sendable()
    await send('Look')
    await see('Ok')
    expect([...list().querySelectorAll('img')].map(({ alt }) => alt)).toEqual([
      'picked.png',
      'pasted.png',
      'dropped.png',
    ])
    await idle()
    await press('Edit')
    await userEvent.keyboard(' here{Enter}')
    await see('Again')
    const [before, after] = transport.requests.map(({ messages }) => messages[0].content)
    expect(before[1].source).toEqual({ type: 'data', mimeType: 'image/png', value: btoa('png') })
    expect(after).toEqual([{ type: 'text', text: 'Look here' }, ...before.slice(1)])
  })

  it('pastes the text, not the picture of it, from an office program', () => {
    drawChat([])
    const paste = createEvent.paste(input(), {
      clipboardData: { files: [picture('cells.png')], types: ['text/plain', 'text/html', 'Files'] },
    })
    expect(fireEvent(input(), paste)).toBe(true)
    expect(button('Remove cells.png')).toBeNull()
  })

  it('waits for an upload before it sends', async () => {
    let finish
    const { transport } = drawChat(['Ok'], {
      attachments: { upload: () => new Promise((resolve) => (finish = resolve)) },
    })
    fireEvent.drop(input(), { dataTransfer: transfer(picture('a.png')) })
    await send('Look')
    expect([transport.requests, input().value]).toEqual([[], 'Look'])
    finish('https://files.example/a.png')
    await sendable()
    await press('Send')
    await see('Ok')
    expect(transport.requests[0].messages[0].content[1].source.value).toBe('https://files.example/a.png')
  })

  it('says why a file was not attached, and keeps the others', async () => {
    drawChat([], { attachments: { accept: 'image/*, .PDF', maxBytes: 5 } })
    const files = [new File(['x'], 'a.exe'), new File(['too large'], 'big.pdf'), new File(['x'], 'ok.pdf')]
    fireEvent.drop(input(), { dataTransfer: transfer(...files) })
    await sendable()
    expect(screen.getAllByRole('alert').map(({ textContent }) => textContent)).toEqual([
      expect.stringContaining('a.exe'),
      expect.stringContaining('big.pdf'),
    ])
    expect(screen.getAllByRole('listitem').map(({ textContent }) => textContent)).toEqual(['ok.pdf'])
  })

  it('takes no files when attachments are off', () => {
    drawChat([], { attachments: false })
    fireEvent.drop(input(), { dataTransfer: transfer(picture('a.png')) })
    expect([button('Attach files'), button('Remove a.png')]).toEqual([null, null])
  })
})
