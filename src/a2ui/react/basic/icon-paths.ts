import type { ICON_NAMES } from '../../basic/components.js'

/** Outlines on a 24-unit grid, to be stroked. A function, so that an app with no Icon carries none of them. */
export function iconPaths(): Record<(typeof ICON_NAMES)[number], string> {
  const circle = (x: number, y: number, r: number) =>
    `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0-${2 * r} 0`
  const box = (x: number, y: number, width: number, height: number) =>
    `M${x + 2} ${y}h${width - 4}q2 0 2 2v${height - 4}q0 2-2 2H${x + 2}q-2 0-2-2V${y + 2}q0-2 2-2`
  const ring = circle(12, 12, 9)
  const slash = 'M4 4l16 16'
  const calendar = `${box(4, 5, 16, 16)}M4 10h16M8 3v4M16 3v4`
  const heart = 'M12 20C6 16 3 12.5 3 9a4.6 4.6 0 0 1 9-1.4A4.6 4.6 0 0 1 21 9c0 3.5-3 7-9 11z'
  const bell = 'M4.5 17h15L18 14v-4a6 6 0 0 0-12 0v4zM10 20.5h4'
  const star = 'M12 3l2.8 5.9 6.2.8-4.6 4.4 1.2 6.4-5.6-3.1-5.6 3.1 1.2-6.4L3 9.7l6.2-.8z'
  const eye = `M2.5 12q3.5-7 9.5-7t9.5 7q-3.5 7-9.5 7t-9.5-7${circle(12, 12, 2.8)}`
  const speaker = 'M3 9.5v5h3.5L11 19V5L6.5 9.5z'
  const lockBody = `${box(5, 11, 14, 10)}M12 15v2`
  const tray = 'M4 16v2q0 2 2 2h12q2 0 2-2v-2M12 4v11'
  return {
    accountCircle: `${ring}${circle(12, 10, 3)}M6 18.5q6-5 12 0`,
    add: 'M12 5v14M5 12h14',
    arrowBack: 'M20 12H4m7-7-7 7 7 7',
    arrowForward: 'M4 12h16m-7-7 7 7-7 7',
    attachFile: 'M17 7v9a5 5 0 0 1-10 0V6.3a3.3 3.3 0 0 1 6.6 0V16a1.6 1.6 0 0 1-3.2 0V8',
    calendarToday: calendar,
    call: 'M4 4h4.5L10 8.5l-2.2 2q2 3.7 5.7 5.7l2-2.2 4.5 1.5V20C11 20.5 3.5 13 4 4z',
    camera: `M3 9q0-2 2-2h2.5L9 4.5h6L16.5 7H19q2 0 2 2v9q0 2-2 2H5q-2 0-2-2z${circle(12, 13, 3.5)}`,
    check: 'M4.5 12.5l5 5 10-11',
    close: 'M6 6l12 12M18 6 6 18',
    delete: 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5',
    download: `${tray}m-5-5 5 5 5-5`,
    edit: 'M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4',
    event: `${calendar}M13 14h3v3h-3z`,
    error: `${ring}M12 7.5V13m0 3.5v.1`,
    fastForward: 'M3 6v12l9-6zM12 6v12l9-6z',
    favorite: heart,
    favoriteOff: heart,
    folder: 'M3 7q0-2 2-2h4l2 2.5h8q2 0 2 2V17q0 2-2 2H5q-2 0-2-2z',
    help: `${ring}M9.5 9.5a2.5 2.5 0 1 1 3.7 2.2q-1.2.7-1.2 1.8m0 3.3v.1`,
    home: 'M4 10.5 12 4l8 6.5V20h-5.5v-6h-5v6H4z',
    info: `${ring}M12 16.5V11m0-3.4v-.1`,
    locationOn: `M12 21q-7-6-7-11a7 7 0 0 1 14 0q0 5-7 11${circle(12, 10, 2.5)}`,
    lock: `${lockBody}M8 11V7a4 4 0 0 1 8 0v4`,
    lockOpen: `${lockBody}M8 11V7a4 4 0 0 1 7.8-1.2`,
    mail: `${box(3, 5, 18, 14)}M3.5 7l8.5 6 8.5-6`,
    menu: 'M4 6h16M4 12h16M4 18h16',
    moreVert: circle(12, 5, 0.8) + circle(12, 12, 0.8) + circle(12, 19, 0.8),
    moreHoriz: circle(5, 12, 0.8) + circle(12, 12, 0.8) + circle(19, 12, 0.8),
    notificationsOff: bell + slash,
    notifications: bell,
    pause: 'M7 5h2.5v14H7zM14.5 5H17v14h-2.5z',
    payment: `${box(3, 5, 18, 14)}M3 10h18M7 15h3`,
    person: `${circle(12, 8, 4)}M4.5 20.5q1-5.5 7.5-5.5t7.5 5.5`,
    phone: `${box(6.5, 3, 11, 18)}M11 17.5h2`,
    photo: `${box(3, 4, 18, 16)}${circle(8.5, 9, 1.3)}M4 18l5-4.5 3 2.5 4-5 5 5`,
    play: 'M7 4.5v15L19.5 12z',
    print: 'M7 8V3.5h10V8M7 17H3.5V8h17v9H17M7 13.5h10v7H7z',
    refresh: 'M19.5 14.5a8 8 0 1 1-.7-6.7M20 3.5v5h-5',
    rewind: 'M21 6v12l-9-6zM12 6v12l-9-6z',
    search: `${circle(10.5, 10.5, 6.5)}M15.5 15.5l5 5`,
    send: 'M4 4l17 8-17 8 2.5-8zM6.5 12H13',
    settings: `M10.3 3h3.4l.6 2.6 2.1 1.2 2.5-.8 1.7 3-1.9 1.8v2.4l1.9 1.8-1.7 3-2.5-.8-2.1 1.2-.6 2.6h-3.4l-.6-2.6-2.1-1.2-2.5.8-1.7-3 1.9-1.8v-2.4L3.4 9l1.7-3 2.5.8 2.1-1.2z${circle(12, 12, 2.7)}`,
    share: `${circle(6, 12, 2.5)}${circle(18, 5.5, 2.5)}${circle(18, 18.5, 2.5)}M8.3 10.8l7.4-4M8.3 13.2l7.4 4`,
    shoppingCart: `M2.5 4h3L8 16h10.5L21 7.5H6.3${circle(9, 20, 0.8)}${circle(17.5, 20, 0.8)}`,
    skipNext: 'M5.5 5.5v13L15 12zM18.5 5.5v13',
    skipPrevious: 'M18.5 5.5v13L9 12zM5.5 5.5v13',
    star,
    starHalf: `${star}M12 3v14.4M10.5 7v11M9 9.5v9M7.7 10v8M6 10.3v1.5`,
    starOff: star,
    stop: box(5.5, 5.5, 13, 13),
    upload: `${tray}M7 9l5-5 5 5`,
    visibility: eye,
    visibilityOff: eye + slash,
    volumeDown: `${speaker}M14.5 9q2.5 3 0 6`,
    volumeMute: speaker,
    volumeOff: `${speaker}M15.5 9.5l5 5m0-5-5 5`,
    volumeUp: `${speaker}M14.5 9q2.5 3 0 6M17.5 5.5q6 6.5 0 13`,
    warning: 'M12 3.5 21.5 20h-19zM12 10v4m0 3v.1',
  }
}
