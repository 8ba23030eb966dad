set -e
rm -f build.log
cat src/*.js > bundle.js
echo "bundle.js: $(ls src | wc -l | tr -d ' ') files, $(wc -l < bundle.js | tr -d ' ') lines"
