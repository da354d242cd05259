image: example.com/web:1.0
