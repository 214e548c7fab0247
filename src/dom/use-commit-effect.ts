'use client'
import { useEffect, useLayoutEffect } from 'react'

/** A layout effect. React 18 warns of one on a server, where neither kind runs. */
export const useCommitEffect = typeof document === 'undefined' ? useEffect : useLayoutEffect
