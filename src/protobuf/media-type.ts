// In a file of its own, so that `runwire/schema` can name the format without loading its codec.
export const PROTOBUF = 'application/vnd.ag-ui.event+proto'
