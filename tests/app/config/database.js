const path = require('node:path');

module.exports = ({ env }) => ({
  connection: env.json('DATABASE', {
    client: 'sqlite',
    connection: { filename: path.join(__dirname, '../.tmp/data.db') },
    useNullAsDefault: true,
  }),
});
