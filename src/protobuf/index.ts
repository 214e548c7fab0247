export { protobuf } from './codec.js'
